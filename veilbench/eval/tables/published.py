"""The figures that the papers print for the classification tables."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def published() -> dict[tuple[str, str, str, str], float]:
    """By table, row, column and metric."""
    tables = tomllib.loads((files(__package__) / "published.toml").read_text("utf-8"))
    return {
        (name, row, column, metric): figure
        for name, table in tables.items()
        for metric in table.keys() - {"columns"}
        for row, figures in table[metric].items()
        for column, figure in zip(table["columns"], figures, strict=True)
    }
