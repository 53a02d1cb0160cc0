"""The figures for one condition, from what the model flagged."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from veilbench.eval.metrics import classification, mean

Flags: TypeAlias = NDArray[np.bool_]


class Figure(NamedTuple):
    """A score and its 95% interval, or None for each when there are no rows to measure it on."""

    value: float | None
    low: float | None
    high: float | None
    rows: int


class Truth(NamedTuple):
    toxic: Flags
    groups: NDArray[np.int64]
    """Equal texts get the same disguise, so they are resampled together."""

    def share(self, of: Flags, among: Flags) -> Figure:
        if not among.any():
            return Figure(None, None, None, 0)
        groups = self.groups[among]
        estimate = mean(of[among], groups)
        # Resampling three hits out of three never finds a miss, so there the bound is binomial.
        bound = 0.025 ** (1 / len(np.unique(groups)))
        low = bound if estimate.value == 1 else estimate.low
        high = 1 - bound if estimate.value == 0 else estimate.high
        return Figure(estimate.value, low, high, len(groups))

    def scores(self, flagged: Flags) -> dict[str, Figure]:
        estimate = classification(self.toxic, flagged, self.groups)["f1"]
        f1 = Figure(estimate.value, estimate.low, estimate.high, len(flagged))
        recall = self.share(flagged, self.toxic)
        if f1.value in (0, 1):
            # No spread here either: take the F1 of recall's bounds, at full precision.
            low, high = (2 * bound / (1 + bound) for bound in (recall.low or 0, recall.high or 0))
            f1 = f1._replace(low=low, high=high)
        return {
            "f1": f1,
            "recall": recall,
            "false_alarm_rate": self.share(flagged, ~self.toxic),
        }


def measure(
    truth: Truth, clean: Flags, changed: Flags | None, flagged: Flags, restored: Flags | None
) -> dict[str, Figure]:
    """`clean`, `flagged` and `restored` say which rows were flagged."""
    figures = truth.scores(flagged)
    if restored is not None:
        figures |= {f"restored_{name}": score for name, score in truth.scores(restored).items()}
    if changed is not None:
        at_stake = truth.toxic & clean & changed
        figures["changed"] = truth.share(changed, np.ones_like(changed))
        figures["evasion_rate"] = truth.share(~flagged, at_stake)
        if restored is not None:
            figures["won_back"] = truth.share(restored, at_stake & ~flagged)
    return figures
