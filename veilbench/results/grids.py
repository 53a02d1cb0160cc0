"""Arrange a table's cells for reading: one grid for each metric, and numbered notes."""

from collections.abc import Sequence
from typing import NamedTuple

from veilbench.results.cells import Cell


class Shown(NamedTuple):
    """A cell's figures as text. Any of them may be empty."""

    value: str
    interval: str
    paper: str
    difference: str
    stand_in: bool
    note: int | None


class Grid(NamedTuple):
    metric: str
    columns: list[str]
    rows: dict[str, list[Shown | None]]


class Layout(NamedTuple):
    grids: list[Grid]
    notes: list[str]
    """Note 1 comes first."""


def lay_out(cells: Sequence[Cell]) -> Layout:
    notes = list(dict.fromkeys(filter(None, map(_note, cells))))
    numbers = {note: number for number, note in enumerate(notes, 1)}
    # Columns with figures come first, so that they are seen without scrolling.
    by_use = sorted(cells, key=lambda cell: cell.value is None)
    order = list(dict.fromkeys(cell.column for cell in by_use))
    grids = []
    for metric in dict.fromkeys(cell.metric for cell in cells):
        own = {(cell.row, cell.column): cell for cell in cells if cell.metric == metric}
        used = {column for _, column in own}
        columns = [column for column in order if column in used]
        digits = _digits(list(own.values()))
        shown = {key: _show(cell, digits, numbers.get(_note(cell))) for key, cell in own.items()}
        rows = {row: [shown.get((row, column)) for column in columns] for row, _ in own}
        grids.append(Grid(metric, columns, rows))
    return Layout(grids, notes)


def _note(cell: Cell) -> str:
    return " · ".join(filter(None, [cell.note, cell.model, cell.signature]))


def _digits(cells: Sequence[Cell]) -> int:
    figures = [abs(f) for cell in cells for f in (cell.value, cell.paper) if f is not None]
    if all(cell.low is None for cell in cells) and all(f == round(f) for f in figures):
        return 0
    return 2 if max(figures, default=0) > 1.5 else 3


def _show(cell: Cell, digits: int, note: int | None) -> Shown:
    def text(figure: float, sign: str = "") -> str:
        return f"{figure:{sign}z,.{digits}f}".replace("-", "−")

    value, low, high, paper = cell.value, cell.low, cell.high, cell.paper
    return Shown(
        "" if value is None else text(value),
        "" if low is None or high is None else f"{text(low)} to {text(high)}",
        "" if paper is None else text(paper),
        "" if paper is None or value is None else text(value - paper, "+"),
        cell.status == "stand-in",
        note,
    )
