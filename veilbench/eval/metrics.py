"""Scores with 95% bootstrap intervals. A zero denominator gives 0, as in scikit-learn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from veilbench.results.outcomes import Decisions

Floats: TypeAlias = NDArray[np.float64]

RESAMPLES = 1000
THRESHOLD = 0.5
_TAIL = 0.025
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
    exact: tuple[float, float] | None = None
    """The binomial interval of a share of 0 or 1: resampling 20 hits of 20 never finds a miss."""
    by_seed: Floats | None = None
    """Each run's score, if `value` is the mean of several."""

    @property
    def seed_sd(self) -> float | None:
        return None if self.by_seed is None else float(np.std(self.by_seed, ddof=1))

    @property
    def low(self) -> float:
        return self.exact[0] if self.exact else float(np.quantile(self.resampled, _TAIL))

    @property
    def high(self) -> float:
        return self.exact[1] if self.exact else float(np.quantile(self.resampled, 1 - _TAIL))

    @property
    def p_value(self) -> float:
        """Of a difference: twice the share of resamples on the rarer side of 0, never quite 0."""
        rarer = min(int(np.sum(self.resampled <= 0)), int(np.sum(self.resampled >= 0)))
        return min(1.0, 2 * (rarer + 1) / (len(self.resampled) + 1))

    def __sub__(self, other: "Estimate") -> "Estimate":
        ours, theirs = self.by_seed, other.by_seed
        paired = ours is not None and theirs is not None and len(ours) == len(theirs)
        by_seed = np.subtract(ours, theirs) if paired else None  # type: ignore[arg-type]
        return Estimate(self.value - other.value, self.resampled - other.resampled, None, by_seed)

    def __mul__(self, factor: float) -> "Estimate":
        exact = self.exact and (self.exact[0] * factor, self.exact[1] * factor)
        by_seed = None if self.by_seed is None else self.by_seed * factor
        return Estimate(self.value * factor, self.resampled * factor, exact, by_seed)


@dataclass(frozen=True, eq=False)
class ClassifierEstimate(Estimate):
    """A classifier's score, with the decisions behind it."""

    decisions: Decisions = field(kw_only=True)
    rescore: Callable[[Decisions], Estimate | None] = field(kw_only=True)
    """The same metric for another classifier's decisions, or None if they are on other rows."""


def average(estimates: Sequence[Estimate]) -> Estimate:
    """The mean over several runs on the same rows, such as training seeds.

    Each resample draws the runs anew as well as the rows, so the interval holds both spreads.
    """
    values = np.array([estimate.value for estimate in estimates])
    times = _times_drawn(len(estimates), seed=1)[1:].T
    resampled = np.average([estimate.resampled for estimate in estimates], axis=0, weights=times)
    exact, *others = {estimate.exact for estimate in estimates}
    by_seed = values if len(values) > 1 else None
    return Estimate(float(values.mean()), resampled, None if others else exact, by_seed)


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
    return share(column, np.ones_like(column), groups)


def share(parts: ArrayLike, wholes: ArrayLike, groups: ArrayLike | None = None) -> Estimate:
    """The sum of `parts` over the sum of `wholes`, such as words right among a text's words."""
    counts = np.column_stack([parts, wholes])
    estimate = bootstrap(counts, lambda sums: ratio(sums[:, 0], sums[:, 1]), groups)
    return _exact_at_the_ends(estimate, counts[:, 1] > 0, groups)


def classification(
    labels: ArrayLike, predicted: ArrayLike, groups: ArrayLike | None = None
) -> dict[str, Estimate]:
    """accuracy, error_rate, precision, recall, f1 (of the toxic class), macro_f1 and
    false_alarm_rate."""
    toxic, flagged = np.asarray(labels, dtype=bool), np.asarray(predicted, dtype=bool)
    outcomes = [toxic & flagged, ~toxic & flagged, toxic & ~flagged, ~toxic & ~flagged]
    units = None if groups is None else np.unique(groups, return_inverse=True)[1]
    hits, alarms, misses, passes = _resampled_sums(np.column_stack(outcomes), units).T
    errors, every = alarms + misses, np.ones_like(toxic)
    f1 = ratio(2 * hits, 2 * hits + errors)
    # Each score, and the rows that it is a share of.
    scores = {
        "accuracy": (ratio(hits + passes, hits + passes + errors), every),
        "error_rate": (ratio(errors, hits + passes + errors), every),
        "precision": (ratio(hits, hits + alarms), flagged),
        "recall": (ratio(hits, hits + misses), toxic),
        "f1": (f1, toxic),
        "macro_f1": ((f1 + ratio(2 * passes, 2 * passes + errors)) / 2, every),
        "false_alarm_rate": (ratio(alarms, alarms + passes), ~toxic),
    }
    found = {
        name: _exact_at_the_ends(_estimate(score), among, units)
        for name, (score, among) in scores.items()
    }
    if recalls := found["f1"].exact:
        # The F1 that recall's bounds give at full precision.
        low, high = (2 * recall / (1 + recall) for recall in recalls)
        found["f1"] = replace(found["f1"], exact=(low, high))
    return found


def _exact_at_the_ends(
    estimate: Estimate, among: NDArray[np.bool_], groups: ArrayLike | None
) -> Estimate:
    """Clopper and Pearson's interval where there is no spread. A group counts as one trial."""
    if estimate.value not in (0, 1) or not among.any():
        return estimate
    # A mean of counts can be 1 by chance.
    if not np.isin(estimate.resampled, (0, estimate.value)).all():
        return estimate
    trials = int(among.sum()) if groups is None else len(np.unique(np.asarray(groups)[among]))
    bound = _TAIL ** (1 / trials)
    return replace(estimate, exact=(bound, 1.0) if estimate.value else (0.0, 1 - bound))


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


@lru_cache(maxsize=6)
def _times_drawn(size: int, seed: int = 0) -> Floats:
    # RandomState, unlike Generator, promises the same stream in every NumPy version.
    draws = np.random.RandomState(seed).randint(size, size=(RESAMPLES, size))
    return np.array([np.ones(size), *(np.bincount(draw, minlength=size) for draw in draws)])
