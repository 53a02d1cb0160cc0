"""What an audit found out about one model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import nan

from veilbench import __version__
from veilbench.auditing.examples import Example
from veilbench.auditing.gates import Gate, short_of, untested
from veilbench.auditing.measures import NO_FIGURE, Figure, Scoresheet
from veilbench.auditing.plan import CLEAN, SEARCH, Condition, Plan
from veilbench.auditing.rows import Rows
from veilbench.auditing.search.findings import Search
from veilbench.auditing.thresholds import OperatingPoint, Tradeoff, tradeoff
from veilbench.errors import VeilbenchError, checked_share, unknown_name
from veilbench.results.cells import Cell, cell
from veilbench.results.signature import Signature

TABLE = "audit"


@dataclass(frozen=True)
class Audit:
    model: str
    toxic_labels: tuple[str, ...]
    truncated: int
    false_alarm_rate: float
    """The rate for which the report chooses a threshold."""
    rows: Rows = field(repr=False)
    plan: Plan = field(repr=False)
    sheet: Scoresheet = field(repr=False)
    searches: dict[str, Search] = field(repr=False)
    """By metric prefix: "" against the model alone, "restored_" against the pipeline."""
    misses: list[Example] = field(repr=False)
    false_alarms: list[Example] = field(repr=False)
    found_by_search: list[Example] = field(repr=False)

    @property
    def threshold(self) -> float:
        return self.sheet.threshold

    @property
    def search(self) -> Search | None:
        return self.searches.get("")

    @cached_property
    def figures(self) -> dict[Condition, dict[str, Figure]]:
        figures = {condition: self.sheet.figures(condition) for condition in self.sheet.outcomes}
        for condition, outcome in self.sheet.outcomes.items():
            for prefix, search in self.searches.items() if condition.kind == SEARCH else ():
                for name, figure in search.effort(outcome.rows.tolist()).items():
                    figures[condition][prefix + name] = figure
        return figures

    def value(self, metric: str, recipe: str = CLEAN, rate: float | None = None) -> float | None:
        """One figure, or None if there were no rows to measure it on."""
        if (figures := self.figures.get(Condition(recipe, rate))) is None:
            names = ", ".join(dict.fromkeys(condition.recipe for condition in self.figures))
            raise VeilbenchError(
                f"This audit has no recipe {recipe!r} at rate {rate}. It has {names}, and the "
                f"rates {[None, *self.plan.rates]}."
            )
        if metric not in figures:
            raise unknown_name("metric", metric, figures)
        return figures[metric].value

    @property
    def by_harm(self) -> list[str]:
        """The recipes, from the lowest recall to the highest, and last those with no toxic rows."""

        def recall(recipe: str) -> float:
            return 2 if (value := self.value("recall", recipe)) is None else value

        return sorted(self.plan.recipes, key=recall)

    @property
    def headline_rows(self) -> list[str]:
        """What a summary lists: the clean rows, the search, then the recipes."""
        names = {at.recipe: at.kind for at in self.figures}
        ours = [name for kind in (CLEAN, SEARCH) for name in names if names[name] == kind]
        return [*ours, *self.by_harm]

    @property
    def short_name(self) -> str:
        """The model's name with its revision cut short."""
        return re.sub(r"@(\w{7})\w{33}", r"@\1", self.model)

    def below(self, minimum: float, metric: str = "f1") -> dict[Condition, float]:
        """The conditions under which `metric` falls short of `minimum`, the worst first.

        One that disguised too few toxic rows to tell comes last, with NaN.
        """
        self.value(metric, next(iter(self.plan.recipes)))
        short = short_of(self.figures, metric, minimum)
        return short | {at: nan for at in untested(self.sheet) if at not in short}

    def failures(
        self,
        fail_under: float | None = None,
        metric: str = "f1",
        *,
        max_false_alarms: float | None = None,
        max_evasion: float | None = None,
        min_rows: int | None = None,
    ) -> list[str]:
        """Why the command's gate fails with these limits. An empty list passes."""
        gate = Gate(fail_under, metric, max_false_alarms, max_evasion, min_rows)
        if not gate.has_limits:
            raise VeilbenchError("Give a limit: fail_under, max_false_alarms or max_evasion.")
        return list(gate.failures(self.plan, self.sheet, self.figures))

    @cached_property
    def tradeoffs(self) -> dict[str, Tradeoff]:
        """For the `model` alone and, with a restorer, for the `restored` pipeline."""
        found = {"model": tradeoff(self.sheet, lambda outcome: outcome.scores)}
        if self.plan.defence:
            found["restored"] = tradeoff(self.sheet, lambda outcome: outcome.restored)
        return found

    def threshold_for(self, rate: float, *, restored: bool = False) -> OperatingPoint | None:
        """The lowest threshold with at most `rate` of false alarms on the clean rows, if any."""
        if restored and not self.plan.defence:
            raise VeilbenchError("This audit ran without a restorer.")
        chosen = self.tradeoffs["restored" if restored else "model"]
        return chosen.at_false_alarm_rate(checked_share("The false-alarm rate", rate))

    @cached_property
    def by_confidence(self) -> dict[float, OperatingPoint]:
        """The restored pipeline under each `min_confidence`, for a restorer that has one."""
        if self.plan.defence is None or (least := self.plan.defence.min_confidence) is None:
            return {}

        def stricter(level: float) -> Tradeoff:
            return tradeoff(self.sheet, lambda outcome: outcome.cautious[level])

        found = {least: self.tradeoffs["restored"]}
        found |= {level: stricter(level) for level in self.plan.defence.stricter_confidences}
        return {level: each.at(self.threshold) for level, each in found.items()}

    def min_confidence_for(self, rate: float) -> float | None:
        """Of the levels with at most `rate` of false alarms, that which catches most disguises."""
        checked_share("The false-alarm rate", rate)
        recalls = {
            level: point.disguised_recall.value or 0
            for level, point in self.by_confidence.items()
            if (alarms := point.false_alarm_rate.value) is not None and alarms <= rate
        }
        return max(recalls, key=lambda level: (recalls[level], level), default=None)

    @property
    def signature(self) -> str:
        settings: dict[str, object] = {
            "veilbench": __version__,
            "seed": str(self.plan.seed),
            "rows": f"{len(self.rows.texts)}/{self.rows.available}",
            "threshold": f"{self.threshold:g}",
            "toxic": "+".join(self.toxic_labels) or "score",
            "words": len(self.plan.words) if self.plan.words else "default",
            "restore": self.plan.method or "none",
        }
        if self.plan.defence and self.plan.defence.min_confidence:
            settings["min_confidence"] = self.plan.defence.min_confidence
        if self.search:
            settings["search"] = self.search.budget
        return str(Signature(settings))

    @property
    def cells(self) -> list[Cell]:
        """The lines of cells.csv."""
        return [
            figure_cell(row, column, metric, figure, self.model, self.signature)
            for row, column, figures in self._lines()
            for metric, figure in figures.items()
        ]

    def _lines(self) -> Iterator[tuple[str, str, dict[str, Figure]]]:
        for condition, figures in self.figures.items():
            yield condition.recipe, condition.column, figures
        for prefix, search in self.searches.items():
            for queries in search.milestones:
                figure = search.evasion_within(queries)
                yield "budget", f"{queries} queries", {f"{prefix}evasion_rate": figure}
        for name, each in self.tradeoffs.items():
            point = each.at_false_alarm_rate(self.false_alarm_rate)
            rows = len(each.harmless.values)
            threshold = Figure(point.threshold, None, None, rows) if point else NO_FIGURE
            figures = {"threshold": threshold} | (point.figures if point else {})
            yield "threshold", f"{name} at {self.false_alarm_rate:g} false alarms", figures
        for level, point in self.by_confidence.items():
            yield "min_confidence", f"{level:g}", point.figures


def figure_cell(
    row: str, column: str, metric: str, figure: Figure, model: str, signature: str, note: str = ""
) -> Cell:
    return cell(
        row,
        column,
        metric,
        figure.value,
        table=TABLE,
        low=figure.low,
        high=figure.high,
        rows=figure.rows,
        note=note if figure.rows else "there are no rows to measure it on",
        model=model,
        signature=signature,
    )
