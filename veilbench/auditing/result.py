"""What an audit found."""

from dataclasses import dataclass, field

from veilbench import __version__
from veilbench.auditing.examples import Example
from veilbench.auditing.measures import Figure
from veilbench.auditing.plan import CLEAN, Condition, Plan
from veilbench.auditing.rows import Rows
from veilbench.errors import VeilbenchError, unknown_name
from veilbench.results.cells import Cell, cell

TABLE = "audit"


@dataclass(frozen=True)
class Audit:
    model: str
    toxic_labels: tuple[str, ...]
    threshold: float
    truncated: int
    rows: Rows = field(repr=False)
    plan: Plan = field(repr=False)
    figures: dict[Condition, dict[str, Figure]] = field(repr=False)
    misses: list[Example] = field(repr=False)
    false_alarms: list[Example] = field(repr=False)

    @property
    def signature(self) -> str:
        settings = {
            "veilbench": __version__,
            "seed": self.plan.seed,
            "rows": f"{len(self.rows.texts)}/{self.rows.available}",
            "threshold": f"{self.threshold:g}",
            "toxic": "+".join(self.toxic_labels) or "score",
            "words": len(self.plan.words) if self.plan.words else "default",
            "restore": self.plan.method or "none",
        }
        return "|".join(f"{name}:{value}" for name, value in settings.items())

    @property
    def cells(self) -> list[Cell]:
        """The lines of cells.csv."""
        common = {"table": TABLE, "model": self.model, "signature": self.signature}
        return [
            cell(
                condition.recipe,
                condition.column,
                metric,
                value,
                low=low,
                high=high,
                rows=rows,
                note="" if rows else "there are no rows to measure it on",
                **common,
            )
            for condition, figures in self.figures.items()
            for metric, (value, low, high, rows) in figures.items()
        ]

    def value(self, metric: str, recipe: str = CLEAN, rate: float | None = None) -> float | None:
        """One figure, or None if there were no rows to measure it on."""
        if (figures := self.figures.get(Condition(recipe, rate))) is None:
            raise VeilbenchError(
                f"This audit has no recipe {recipe!r} at rate {rate}. It has the rates "
                f"{[None, *self.plan.rates]} of {', '.join(self.plan.recipes)}."
            )
        if metric not in figures:
            raise unknown_name("metric", metric, figures)
        return figures[metric].value

    def below(self, minimum: float, metric: str = "f1") -> dict[Condition, float]:
        """The conditions under which `metric` falls short of `minimum`, the worst first."""
        values = {condition: self.value(metric, *condition) for condition in self.figures}
        short = [
            (at, value) for at, value in values.items() if value is not None and value < minimum
        ]
        return dict(sorted(short, key=lambda item: item[1]))
