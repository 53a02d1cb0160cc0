"""Several models on the same rows and disguises, each compared with the first."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from veilbench.auditing.measures import NO_FIGURE, Figure, Scoresheet
from veilbench.auditing.plan import CLEAN, Condition
from veilbench.auditing.result import Audit, figure_cell
from veilbench.errors import VeilbenchError
from veilbench.eval.metrics import Estimate, share
from veilbench.results.cells import Cell

_COMPARED = ("recall", "f1", "false_alarm_rate", "evasion_rate")


class Difference(NamedTuple):
    """A model's figure less the first model's, from resampling the same rows for both."""

    figure: Figure
    p_value: float | None

    @property
    def is_clear(self) -> bool:
        return self.p_value is not None and self.p_value < 0.05


@dataclass(frozen=True)
class Comparison:
    audits: tuple[Audit, ...]

    def difference(
        self, metric: str, recipe: str = CLEAN, rate: float | None = None, *, model: int = -1
    ) -> Difference:
        """How `audits[model]`, by default the last, differs from the first."""
        first, other = self.audits[0], self.audits[model]
        if None in (first.value(metric, recipe, rate), other.value(metric, recipe, rate)):
            return Difference(NO_FIGURE, None)
        if metric.removeprefix("restored_") not in _COMPARED:
            raise VeilbenchError(f"Models are compared on {', '.join(_COMPARED)}, not {metric}.")
        at = Condition(recipe, rate)
        estimate = _estimate(other.sheet, at, metric) - _estimate(first.sheet, at, metric)
        # Resampling takes three wins out of three for certainty, but a coin does that often.
        least_p = min(1.0, 2 * 0.5 ** _disagreements(first.sheet, other.sheet, at, metric))
        rows = max(audit.figures[at][metric].rows for audit in (first, other))
        return Difference(Figure.of(estimate, rows), max(estimate.p_value, least_p))

    @property
    def cells(self) -> list[Cell]:
        """The lines of cells.csv: each model's, then each `METRIC_difference`."""
        first = self.audits[0]
        lines = [line for audit in self.audits for line in audit.cells]
        for index, audit in enumerate(self.audits[1:], 1):
            for at, figures in audit.figures.items():
                for metric in figures:
                    if metric.removeprefix("restored_") in _COMPARED:
                        figure, p_value = self.difference(metric, *at, model=index)
                        note = f"less {first.model}; p = {p_value or 0:.3f}"
                        place = at.recipe, at.column, f"{metric}_difference"
                        lines.append(
                            figure_cell(*place, figure, audit.model, audit.signature, note)
                        )
        return lines


def _estimate(sheet: Scoresheet, at: Condition, metric: str) -> Estimate:
    """Over all of the condition's rows, so that both models draw the same resamples."""
    if metric.endswith("f1"):
        return sheet.f1(at)[metric]
    counted, among = sheet.shares(at)[metric]
    return share(counted & among, among, sheet.groups[sheet.outcomes[at].rows])


def _disagreements(one: Scoresheet, other: Scoresheet, at: Condition, metric: str) -> int:
    """How many different texts count towards `metric` for one model and not for the other."""
    parts = ["recall", "false_alarm_rate"] if metric.endswith("f1") else [""]
    differs = [
        ((a.counted & a.among) != (b.counted & b.among)) | (a.among != b.among)
        for name in (metric.removesuffix("f1") + part for part in parts)
        for a, b in [(one.shares(at)[name], other.shares(at)[name])]
    ]
    return one.distinct(one.outcomes[at].rows[np.any(differs, axis=0)])
