"""Columns inside objects and lists, named by a path such as `message.text` or `turns.0.text`."""

from collections.abc import Iterable, Iterator
from typing import Any

from veilbench.files.column_names import NoSuchColumnError, find_column, matching_columns
from veilbench.models.label_values import folded

_DEEPEST = 12


def find(names: list[str], rows: Iterable[dict[str, Any]], wanted: str | None, **how: Any) -> str:
    """`rows` are looked into only if no column of `names` is the one wanted."""
    if wanted is None:
        try:
            return find_column(names, wanted, **how)
        except NoSuchColumnError:
            pass
    elif matching_columns(names, wanted):
        return find_column(names, wanted, **how)
    inside = (path for row in rows for key in row for path in _paths(row[key], key, _DEEPEST))
    return find_column(list(dict.fromkeys([*names, *inside])), wanted, **how)


def value_at(value: Any, path: str, absent: Any = None) -> Any:
    """A row that capitalises a key another way still counts."""
    step, _, rest = path.partition(".")
    if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
        return value_at(value[int(step)], rest, absent) if rest else value[int(step)]
    if not isinstance(value, dict):
        return absent
    if path in value:
        return value[path]
    if rest and step in value:
        return value_at(value[step], rest, absent)
    for key in value:
        if folded(key) == folded(path):
            return value[key]
        if folded(path).startswith(f"{folded(key)}."):
            return value_at(value[key], path.split(".", key.count(".") + 1)[-1], absent)
    return absent


def _paths(value: Any, path: str, depth: int) -> Iterator[str]:
    if depth and isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield f"{path}.{key}"
            yield from _paths(part, f"{path}.{key}", depth - 1)
