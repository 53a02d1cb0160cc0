"""Withdraw figures whose restorer, classifier or recipe has changed since they were measured."""

from collections.abc import Iterable, Mapping
from functools import cache
from math import isclose
from typing import TypeAlias

from veilbench.restoration.fingerprint import fingerprint
from veilbench.restoration.methods import METHODS
from veilbench.results.cells import Cell

Stamps: TypeAlias = Mapping[tuple[str, str], str]
"""What the user's systems are now, by the field of a cell that records them and by name."""

_FIELDS = ("restorer", "model", "recipe")
_NO_COMPARISON = dict.fromkeys(["difference", "difference_low", "difference_high", "p_value"])


@cache
def method_stamp(method: str) -> str:
    """What a cell records about one of our restorers."""
    return f"{method}@{fingerprint(method)[:12]}"


def changed_system(cell: Cell, current: Stamps) -> str | None:
    """The name of a system that is no longer what it was when it made this cell."""
    for field in _FIELDS:
        stamp: str = getattr(cell, field)
        name = stamp.rpartition("@")[0]
        ours = field == "restorer" and name in METHODS
        if name and stamp != (method_stamp(name) if ours else current.get((field, name), stamp)):
            return name
    return None


def without_stale(cells: Iterable[Cell], current: Stamps | None = None) -> list[Cell]:
    """The same cells, with each stale figure turned into `not run`."""
    checked = [_checked(cell, current or {}) for cell in cells]
    return [cell if _rival_stands(cell, checked) else _uncompared(cell) for cell in checked]


def _checked(cell: Cell, current: Stamps) -> Cell:
    name = None if cell.value is None else changed_system(cell, current)
    if name is None:
        return cell
    note = f"{name} has changed since this was measured. Run the table's commands again."
    withdrawn = cell._replace(value=None, low=None, high=None, seed_sd=None, rows=None)
    return _uncompared(withdrawn._replace(status="not run", note=note))


def _rival_stands(cell: Cell, cells: list[Cell]) -> bool:
    """Whether the figure that `cell` was compared with is still in the table."""
    if cell.value is None or cell.difference is None:
        return True
    return any(
        (other.table, other.metric) == (cell.table, cell.metric)
        and cell.versus in (other.row, other.column)
        and other.value is not None
        and isclose(other.value, cell.value - cell.difference, abs_tol=1e-5)
        for other in cells
    )


def _uncompared(cell: Cell) -> Cell:
    return cell._replace(versus="", **_NO_COMPARISON)  # type: ignore[arg-type]
