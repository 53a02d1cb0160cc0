"""The shortcut audit: how well the label can be guessed without reading a single word."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from veilbench.storage.release import Release

Numbers: TypeAlias = NDArray[np.int64]
SIGNALS = ("Has an edit", "Number of edits", "Length")


class Labelled(NamedTuple):
    """Texts, their labels (1 is toxic) and, where the config records them, their edits."""

    labels: Numbers
    texts: pa.ChunkedArray
    edits: pa.ChunkedArray | None


LabelledTexts: TypeAlias = Callable[[str, pa.Table], Sequence[Labelled]]
"""From a config's name and one of its tables; empty for a config that is not audited."""


class Score(NamedTuple):
    macro_f1: float
    toxic_f1: float


class Rule(NamedTuple):
    """Answer toxic from `threshold` upwards, or else below it."""

    threshold: int
    upwards: bool
    score: Score


@dataclass(frozen=True)
class Audit:
    """`fitted_on` names `scored_on` too when a config has no other split."""

    config: str
    fitted_on: tuple[str, ...]
    scored_on: str
    constant: Score
    rules: Mapping[str, Rule]


def labelled_rows(config: str, table: pa.Table) -> Sequence[Labelled]:
    if not {"label", "text"} <= set(table.column_names):
        return []
    edits = table["edits"] if "edits" in table.column_names else None
    return [Labelled(table["label"].to_numpy(), table["text"], edits)]


def audit_shortcuts(release: Release, labelled: LabelledTexts) -> Iterator[Audit]:
    for config, splits in release.tables.items():
        scored_on = "test" if "test" in splits else list(splits)[-1]
        others = tuple(split for split in splits if split != scored_on)
        fitted_on = ("train",) if "train" in others else others or (scored_on,)
        fitting = [part for split in fitted_on for part in labelled(config, splits[split])]
        if not fitting:
            continue
        fit_labels, fit_signals = _measure(fitting)
        labels, signals = _measure(labelled(config, splits[scored_on]))
        if set(np.unique(labels).tolist()) != {0, 1}:
            continue
        rules = {
            name: _best_rule(fit_signals[name], fit_labels, values, labels)
            for name, values in signals.items()
            if np.ptp(fit_signals[name])
        }
        commonest = np.full(len(labels), fit_labels.mean() >= 0.5)
        yield Audit(config, fitted_on, scored_on, _score(commonest, labels), rules)


def _measure(parts: Sequence[Labelled]) -> tuple[Numbers, dict[str, Numbers]]:
    signals = {}
    if all(part.edits is not None for part in parts):
        edits = np.concatenate([pc.list_value_length(part.edits).to_numpy() for part in parts])
        signals = {SIGNALS[0]: np.minimum(edits, 1), SIGNALS[1]: edits}
    signals[SIGNALS[2]] = np.concatenate([pc.utf8_length(part.texts).to_numpy() for part in parts])
    return np.concatenate([part.labels for part in parts]), signals


def _best_rule(fit_values: Numbers, fit_labels: Numbers, values: Numbers, labels: Numbers) -> Rule:
    """The one threshold with the best macro F1 on the fitting rows, scored on the others."""
    thresholds = np.unique(fit_values)[1:]
    toxic, neutral = (np.sort(fit_values[fit_labels == label]) for label in (1, 0))
    toxic_below, neutral_below = toxic.searchsorted(thresholds), neutral.searchsorted(thresholds)
    candidates = [
        (_f1(hits, alarms, len(toxic), len(neutral)).macro_f1, upwards, threshold)
        for threshold, low_toxic, low_neutral in zip(
            thresholds.tolist(), toxic_below.tolist(), neutral_below.tolist(), strict=True
        )
        for upwards, hits, alarms in (
            (True, len(toxic) - low_toxic, len(neutral) - low_neutral),
            (False, low_toxic, low_neutral),
        )
    ]
    _, upwards, threshold = max(candidates)
    return Rule(threshold, upwards, _score((values >= threshold) == upwards, labels))


def _score(answers: NDArray[np.bool_], labels: Numbers) -> Score:
    toxic, neutral = answers[labels == 1], answers[labels == 0]
    return _f1(int(toxic.sum()), int(neutral.sum()), len(toxic), len(neutral))


def _f1(hits: int, false_alarms: int, toxic: int, neutral: int) -> Score:
    errors = toxic - hits + false_alarms
    of_toxic, of_neutral = (
        2 * right / (2 * right + errors) if right else 0.0
        for right in (hits, neutral - false_alarms)
    )
    return Score((of_toxic + of_neutral) / 2, of_toxic)
