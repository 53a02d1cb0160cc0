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
Origin: TypeAlias = Literal["", "stored", "your classifier", "your restorer", "your recipe"]
Key: TypeAlias = tuple[str, str, str, str]


@runtime_checkable
class Interval(Protocol):
    """A score with its 95% interval."""

    @property
    def value(self) -> float: ...

    @property
    def low(self) -> float: ...

    @property
    def high(self) -> float: ...

    @property
    def seed_sd(self) -> float | None: ...

    def __hash__(self) -> int: ...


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
    """The settings behind the figure: a `Signature` as text."""
    restorer: str = ""
    """What restored the text, as `name@fingerprint`. A peer's version is in `signature`."""
    recipe: str = ""
    """The user's recipe that disguised the text, as `name@fingerprint`."""
    origin: Origin = ""
    """`stored` marks a copy of a reference figure."""
    versus: str = ""
    """The best reference system, to which the paired test in the next four fields refers."""
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None
    p_value: float | None = None
    seed_sd: float | None = None
    """The standard deviation between training seeds, where `value` is their mean."""
    estimate: Interval | None = None
    """The score as it was computed, for the paired test. It is not written."""

    @property
    def key(self) -> Key:
        return self.table, self.row, self.column, self.metric


def cell(row: str, column: str, metric: str, score: Interval | float | None, **fields: Any) -> Cell:
    """A cell that holds `score`, with its interval if it has one. None gives `not run`."""
    fields["signature"] = str(fields.get("signature", ""))
    made = Cell(row=row, column=column, metric=metric, **fields)
    if score is None:
        return made._replace(status="not run")
    if isinstance(score, Interval):
        figures = {name: getattr(score, name) for name in ("value", "low", "high", "seed_sd")}
        return made._replace(estimate=score, **figures)
    return made._replace(value=float(score))


def joined(*notes: str) -> str:
    return "; ".join(filter(None, notes))


_FIELDS = Cell._fields[: Cell._fields.index("estimate")]
# Every file has these. The later columns are written when some cell fills one.
_FIRST_FIELDS = _FIELDS[: _FIELDS.index("restorer")]
_NUMBERS: dict[str, type] = {"rows": int} | {
    name: float for name, kind in Cell.__annotations__.items() if kind == float | None
}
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
    lines = [line[: len(_FIELDS)] for line in cells]
    names = _FIELDS if any(any(line[len(_FIRST_FIELDS) :]) for line in lines) else _FIRST_FIELDS
    text = io.StringIO()
    csv.writer(text).writerows([names, *(map(_written, line[: len(names)]) for line in lines)])
    write_text(path, text.getvalue())


def read_cells(path: Path) -> list[Cell]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = csv.DictReader(file, restval="")
            names = _FIELDS if "restorer" in (lines.fieldnames or ()) else _FIRST_FIELDS
            return [Cell(*(_parsed(name, line[name]) for name in names)) for line in lines]
    except (KeyError, ValueError, csv.Error) as error:
        raise VeilbenchError(
            f"{path} is not a cells file as veilbench writes it ({type(error).__name__}: {error}). "
            "Restore it, or choose another folder."
        ) from error
