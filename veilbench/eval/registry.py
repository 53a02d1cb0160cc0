"""The tables by name, in the report's order. Each is imported when it is first used."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from veilbench.errors import unknown_name

if TYPE_CHECKING:
    from veilbench.eval.table import Table

# name -> `module:name` of a Table under eval/tables/
TABLES: dict[str, str] = {}


def select_tables(names: Sequence[str]) -> list[str]:
    """`kotox` stands for all the tables whose names begin `kotox-`, and no name for every table."""
    chosen = []
    for name in names:
        chosen += [table for table in TABLES if table.startswith(f"{name}-")] or [name]
    return list(dict.fromkeys(chosen or TABLES))


def get_table(name: str) -> "Table":
    if name not in TABLES:
        raise unknown_name("table", name, TABLES)
    table: Table = resolve_name(f"veilbench.eval.tables.{TABLES[name]}")
    return table
