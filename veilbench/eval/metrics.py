"""Scores with 95% bootstrap intervals. A zero denominator gives 0, as in scikit-learn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]

RESAMPLES = 1000
THRESHOLD = 0.5
# Past this many groups, they are dealt at random into this many buckets and those are resampled.
# The spread is the same, and the cost stays linear in the rows.
_MOST_UNITS = 2000


@dataclass(frozen=True, eq=False)
class Estimate:
    """A score, and the same score on each resample.

    Estimates over the same groups share their resamples, so `a - b` has a paired interval.
    """

    value: float
    resampled: Floats

    @property
    def low(self) -> float:
        return float(np.quantile(self.resampled, 0.025))

    @property
    def high(self) -> float:
        return float(np.quantile(self.resampled, 0.975))

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.resampled - other.resampled)

    def __mul__(self, factor: float) -> "Estimate":
        return Estimate(self.value * factor, self.resampled * factor)


def average(estimates: Sequence[Estimate]) -> Estimate:
    """The mean over several runs on the same rows, such as training seeds."""
    value = float(np.mean([estimate.value for estimate in estimates]))
    return Estimate(value, np.mean([estimate.resampled for estimate in estimates], axis=0))


def complement(share: Estimate) -> Estimate:
    return Estimate(1 - share.value, 1 - share.resampled)


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    quotient: Floats = np.divide(
        numerator, denominator, out=np.zeros_like(numerator), where=denominator != 0
    )
    return quotient


def bootstrap(
    counts: ArrayLike, statistic: Callable[[Floats], Floats], groups: ArrayLike | None = None
) -> Estimate:
    """Estimate a statistic of the column sums of `counts`, which has one line per row.

    `statistic` maps an array of such sums, one line per resample, to one score per line. Rows
    with the same value in `groups` (a `pair_id`) are drawn together.
    """
    return _estimate(statistic(_resampled_sums(counts, groups)))


def mean(values: ArrayLike, groups: ArrayLike | None = None) -> Estimate:
    column = np.asarray(values, dtype=np.float64)
    counts = np.column_stack([column, np.ones_like(column)])
    return bootstrap(counts, lambda sums: ratio(sums[:, 0], sums[:, 1]), groups)


def classification(
    labels: ArrayLike, predicted: ArrayLike, groups: ArrayLike | None = None
) -> dict[str, Estimate]:
    """accuracy, precision, recall, f1 (of the toxic class), macro_f1 and false_alarm_rate."""
    toxic, flagged = np.asarray(labels, dtype=bool), np.asarray(predicted, dtype=bool)
    outcomes = [toxic & flagged, ~toxic & flagged, toxic & ~flagged, ~toxic & ~flagged]
    hits, alarms, misses, passes = _resampled_sums(np.column_stack(outcomes), groups).T
    errors = alarms + misses
    f1 = ratio(2 * hits, 2 * hits + errors)
    scores = {
        "accuracy": ratio(hits + passes, hits + passes + errors),
        "precision": ratio(hits, hits + alarms),
        "recall": ratio(hits, hits + misses),
        "f1": f1,
        "macro_f1": (f1 + ratio(2 * passes, 2 * passes + errors)) / 2,
        "false_alarm_rate": ratio(alarms, alarms + passes),
    }
    return {name: _estimate(score) for name, score in scores.items()}


def _estimate(scores: Floats) -> Estimate:
    return Estimate(float(scores[0]), scores[1:])


def _resampled_sums(counts: ArrayLike, groups: ArrayLike | None) -> Floats:
    """Line 0 sums the rows as they are, and each later line sums one resample."""
    rows = np.asarray(counts, dtype=np.float64)
    if not len(rows):
        raise ValueError("there are no rows to score")
    units = np.arange(len(rows)) if groups is None else np.unique(groups, return_inverse=True)[1]
    size = int(units.max()) + 1
    if size > _MOST_UNITS:
        units = (np.random.RandomState(0).permutation(size) % _MOST_UNITS)[units]
        size = _MOST_UNITS
    sums = np.column_stack([np.bincount(units, column, size) for column in rows.T])
    return _times_drawn(size) @ sums


@lru_cache(maxsize=4)
def _times_drawn(size: int) -> Floats:
    # RandomState, unlike Generator, promises the same stream in every NumPy version.
    draws = np.random.RandomState(0).randint(size, size=(RESAMPLES, size))
    return np.array([np.ones(size), *(np.bincount(draw, minlength=size) for draw in draws)])
