"""One model's scores under each condition, and the figures that they give."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from veilbench.auditing.plan import CLEAN, Condition
from veilbench.eval.metrics import Estimate, Floats, classification, mean

Flags: TypeAlias = NDArray[np.bool_]
Places: TypeAlias = NDArray[np.int64]


class Figure(NamedTuple):
    """A score and its 95% interval, or None for each when there are no rows to measure it on."""

    value: float | None
    low: float | None
    high: float | None
    rows: int

    @classmethod
    def of(cls, estimate: Estimate, rows: int) -> "Figure":
        return cls(estimate.value, estimate.low, estimate.high, rows)


NO_FIGURE = Figure(None, None, None, 0)


class Outcome(NamedTuple):
    """Some rows under one condition. Each array has one entry for each of `rows`."""

    rows: Places
    changed: Flags
    scores: Floats
    restored: Floats | None
    cautious: dict[float, Floats]
    """The restored scores under each stricter `min_confidence`."""

    def only(self, wanted: Flags) -> "Outcome":
        restored = None if self.restored is None else self.restored[wanted]
        return Outcome(self.rows[wanted], self.changed[wanted], self.scores[wanted], restored, {})


class Share(NamedTuple):
    """The rows that count towards a metric, among those that it is measured on."""

    counted: Flags
    among: Flags


def share_figure(share: Share, groups: Places) -> Figure:
    if not share.among.any():
        return NO_FIGURE
    return Figure.of(mean(share.counted[share.among], groups[share.among]), int(share.among.sum()))


@dataclass(frozen=True)
class Scoresheet:
    toxic: Flags
    groups: Places
    """Equal texts get the same disguise, so they are resampled together."""
    threshold: float
    outcomes: dict[Condition, Outcome] = field(default_factory=dict)

    @property
    def clean(self) -> Outcome:
        return self.outcomes[Condition(CLEAN)]

    def flags(self, outcome: Outcome) -> dict[str, Flags]:
        """What was flagged, by metric prefix: by the model alone, and after restoring."""
        stages = {"": outcome.scores, "restored_": outcome.restored}
        return {
            name: found >= self.threshold for name, found in stages.items() if found is not None
        }

    def shares(self, condition: Condition) -> dict[str, Share]:
        outcome = self.outcomes[condition]
        toxic, flags = self.toxic[outcome.rows], self.flags(outcome)
        shares = {}
        for prefix, flagged in flags.items():
            shares[f"{prefix}recall"] = Share(flagged, toxic)
            shares[f"{prefix}false_alarm_rate"] = Share(flagged, ~toxic)
        if condition.kind == CLEAN:
            return shares
        shares["changed"] = Share(outcome.changed, np.ones_like(toxic))
        for prefix, caught in self.flags(self.clean).items():
            at_stake = toxic & caught[outcome.rows] & outcome.changed
            shares[f"{prefix}evasion_rate"] = Share(~flags[prefix], at_stake)
        if outcome.restored is not None:
            missed, at_stake = shares["evasion_rate"]
            shares["won_back"] = Share(flags["restored_"], missed & at_stake)
        return shares

    def f1(self, condition: Condition) -> dict[str, Estimate]:
        """Empty where no row is toxic."""
        outcome = self.outcomes[condition]
        toxic, groups = self.toxic[outcome.rows], self.groups[outcome.rows]
        return {
            f"{prefix}f1": classification(toxic, flagged, groups)["f1"]
            for prefix, flagged in self.flags(outcome).items()
            if toxic.any()
        }

    def figures(self, condition: Condition) -> dict[str, Figure]:
        outcome = self.outcomes[condition]
        groups = self.groups[outcome.rows]
        return {
            **{f"{prefix}f1": NO_FIGURE for prefix in self.flags(outcome)},
            **{name: Figure.of(f1, len(groups)) for name, f1 in self.f1(condition).items()},
            **{name: share_figure(each, groups) for name, each in self.shares(condition).items()},
        }

    def distinct(self, rows: Places) -> int:
        """How many different texts `rows` hold."""
        return len(np.unique(self.groups[rows]))
