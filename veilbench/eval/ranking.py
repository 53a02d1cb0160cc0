"""Which cells of a table compete with each other, and which of them is best."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from veilbench.models.baselines import TRIVIAL
from veilbench.results.cells import Cell

_DIFFERENCES = ("_change", "_gap")
# One constant answer is perfect on each of these.
_ONE_SIDED = ("precision", "recall", "false_alarm_rate")


@dataclass(frozen=True)
class Ranking:
    systems: Literal["columns", "rows", "cells"] = "columns"
    """Where the competing systems stand. With `cells`, a whole grid is one contest."""
    lower: tuple[str, ...] = ()
    """Lower is better for the metrics that begin with one of these, and higher for the rest."""
    apart: tuple[str, ...] = ()
    """Rows, columns and metrics that do not compete, such as a ceiling or a count."""

    def competes(self, cell: Cell) -> bool:
        return not (
            cell.value is None
            or cell.metric.endswith(_DIFFERENCES)
            or (cell.column in TRIVIAL and cell.metric in _ONE_SIDED)
            or {cell.row, cell.column, cell.metric}.intersection(self.apart)
        )

    def merit(self, metric: str, figure: float | None) -> float:
        """The figure, with its sign turned so that more is better."""
        assert figure is not None
        return -figure if metric.startswith(self.lower) else figure

    def best(self, cells: Iterable[Cell]) -> list[Cell]:
        """The best of some cells of one metric, with any that tie."""
        merits = [(self.merit(c.metric, c.value), c) for c in cells if self.competes(c)]
        most = max((merit for merit, _ in merits), default=0)
        return [cell for merit, cell in merits if merit > most - 1e-6]

    def contests(self, cells: Iterable[Cell]) -> list[list[Cell]]:
        """Groups of cells that measure the same thing, less those scored on only a sample."""
        groups = defaultdict(list)
        for cell in filter(self.competes, cells):
            place = {"columns": cell.row, "rows": cell.column, "cells": ""}[self.systems]
            groups[cell.metric, place].append(cell)
        return [
            [cell for cell in group if (cell.rows or 0) == most]
            for group in groups.values()
            for most in [max(cell.rows or 0 for cell in group)]
        ]

    def without_samples(self, cells: Sequence[Cell]) -> list[Cell]:
        whole = {cell.key for contest in self.contests(cells) for cell in contest}
        return [cell for cell in cells if cell.key in whole or not self.competes(cell)]
