"""One figure of one table, and cells.csv, which holds a line for each."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias, runtime_checkable

from veilbench.atomic import write_text
from veilbench.errors import VeilbenchError
from veilbench.text.edits import FORMULA_STARTS

CELLS_FILE = "cells.csv"

Status: TypeAlias = Literal["measured", "stand-in", "not run"]


class Cell(NamedTuple):
    """`stand-in` means that the model, the settings or the rows are not the paper's."""

    table: str = ""
    row: str = ""
    column: str = ""
    metric: str = ""
    value: float | None = None
    low: float | None = None
    high: float | None = None
    paper: float | None = None
    status: Status = "measured"
    note: str = ""
    rows: int | None = None
    """How many rows were scored."""
    profile: str = ""
    model: str = ""
    """Its name and revision, as `name@revision`."""
    signature: str = ""
    """The settings behind the figure, as `name:value|name:value`."""

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.table, self.row, self.column, self.metric


@runtime_checkable
class Interval(Protocol):
    """A score with its 95% interval."""

    @property
    def value(self) -> float: ...

    @property
    def low(self) -> float: ...

    @property
    def high(self) -> float: ...


def cell(row: str, column: str, metric: str, score: Interval | float | None, **fields: Any) -> Cell:
    """A cell that holds `score`, with its interval if it has one. None gives `not run`."""
    made = Cell(row=row, column=column, metric=metric, **fields)
    if score is None:
        return made._replace(status="not run")
    if isinstance(score, Interval):
        return made._replace(value=score.value, low=score.low, high=score.high)
    return made._replace(value=float(score))


_NUMBERS = {"value": float, "low": float, "high": float, "paper": float, "rows": int}
# An apostrophe makes a spreadsheet show a formula as text. It guards itself, to be reversible.
_GUARDED = (*FORMULA_STARTS, "'")


def _written(field: object) -> object:
    if isinstance(field, float):
        return f"{round(field, 6) + 0.0:.6f}".rstrip("0").rstrip(".")
    if isinstance(field, str) and field.lstrip().startswith(_GUARDED):
        return f"'{field}"
    return field


def _parsed(name: str, field: str) -> Any:
    if name in _NUMBERS:
        return _NUMBERS[name](field) if field else None
    return field.removeprefix("'")


def write_cells(path: Path, cells: Iterable[Cell]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([Cell._fields, *(map(_written, line) for line in cells)])
    write_text(path, text.getvalue())


def read_cells(path: Path) -> list[Cell]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [
                Cell(*(_parsed(name, line[name]) for name in Cell._fields))
                for line in csv.DictReader(file, restval="")
            ]
    except (KeyError, ValueError, csv.Error) as error:
        raise VeilbenchError(
            f"{path} is not a cells file as veilbench writes it ({type(error).__name__}: {error}). "
            "Restore it, or choose another folder."
        ) from error
