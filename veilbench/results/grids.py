"""Arrange a table's cells for reading: one grid for each metric, and numbered notes."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from veilbench.results.cells import Cell, Key


class Shown(NamedTuple):
    """A cell's figures as text. Any of them may be empty."""

    value: str
    interval: str
    paper: str
    difference: str
    stand_in: bool
    note: int | None
    stored: bool
    best: bool


class Comparison(NamedTuple):
    """A paired test of a user's system, as text."""

    row: str
    column: str
    value: str
    versus: str
    rival_value: str
    difference: str
    interval: str
    p_value: str
    sign: int
    """1 or -1 if the whole interval is above or below 0, and else 0."""


class Grid(NamedTuple):
    metric: str
    columns: list[str]
    rows: dict[str, list[Shown | None]]
    comparisons: list[Comparison]


class Layout(NamedTuple):
    grids: list[Grid]
    notes: list[str]
    """Note 1 comes first."""


def lay_out(cells: Sequence[Cell], best: Collection[Key] = ()) -> Layout:
    notes = list(dict.fromkeys(filter(None, map(_note, cells))))
    numbers = {note: number for number, note in enumerate(notes, 1)}
    # The user's classifiers come first, and rows and columns with no figure last.
    by_use = sorted(cells, key=lambda cell: (cell.value is None, cell.origin != "your classifier"))
    order = list(dict.fromkeys(cell.column for cell in by_use))
    grids = []
    for metric in dict.fromkeys(cell.metric for cell in cells):
        own = {(cell.row, cell.column): cell for cell in cells if cell.metric == metric}
        used = {column for _, column in own}
        columns = [column for column in order if column in used]
        digits = _digits(list(own.values()))
        shown = {
            place: _show(cell, digits, numbers.get(_note(cell)), cell.key in best)
            for place, cell in own.items()
        }
        filled = {row for (row, _), cell in own.items() if cell.value is not None}
        names = sorted(dict.fromkeys(row for row, _ in own), key=lambda row: row not in filled)
        rows = {row: [shown.get((row, column)) for column in columns] for row in names}
        tests = [test for cell in own.values() if (test := _comparison(cell, digits))]
        grids.append(Grid(metric, columns, rows, tests))
    return Layout(grids, notes)


def _note(cell: Cell) -> str:
    stamps = [stamp for stamp in (cell.restorer, cell.recipe) if "@" in stamp]
    return " · ".join(filter(None, [cell.note, cell.model, cell.signature, *stamps]))


def _digits(cells: Sequence[Cell]) -> int:
    figures = [abs(f) for cell in cells for f in (cell.value, cell.paper) if f is not None]
    if all(cell.low is None for cell in cells) and all(f == round(f) for f in figures):
        return 0
    return 2 if max(figures, default=0) > 1.5 else 3


def _text(figure: float, digits: int, sign: str = "") -> str:
    return f"{figure:{sign}z,.{digits}f}".replace("-", "−")


def _interval(low: float | None, high: float | None, digits: int) -> str:
    return "" if low is None or high is None else f"{_text(low, digits)} to {_text(high, digits)}"


def _show(cell: Cell, digits: int, note: int | None, best: bool) -> Shown:
    value, paper = cell.value, cell.paper
    spread = "" if cell.seed_sd is None else f", SD {_text(cell.seed_sd, digits)}"
    return Shown(
        "" if value is None else _text(value, digits),
        _interval(cell.low, cell.high, digits) + spread,
        "" if paper is None else _text(paper, digits),
        "" if paper is None or value is None else _text(value - paper, digits, "+"),
        cell.status == "stand-in",
        note,
        cell.origin == "stored" and value is not None,
        best,
    )


def _comparison(cell: Cell, digits: int) -> Comparison | None:
    low, high = cell.difference_low, cell.difference_high
    if cell.value is None or cell.difference is None or low is None or high is None:
        return None
    return Comparison(
        cell.row,
        cell.column,
        _text(cell.value, digits),
        cell.versus,
        _text(cell.value - cell.difference, digits),
        _text(cell.difference, digits, "+"),
        _interval(low, high, digits),
        f"{cell.p_value:.3f}",
        (low > 0) - (high < 0),
    )
