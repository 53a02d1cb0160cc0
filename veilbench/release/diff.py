"""What changed between two releases, config by config, with rows matched by id."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from veilbench.errors import VeilbenchError
from veilbench.release.location import release_folder
from veilbench.storage.manifest import Manifest
from veilbench.storage.release import Release, read_release

EXAMPLES = 3
_INPUTS = ("data_version", "sample", "seed", "parameters", "sources", "lock", "default_config")
_SPLIT = "(split)"


@dataclass(frozen=True)
class RowChange:
    """Of a changed row, only the columns that differ. `old` is None for an added row, and `new`
    for a removed one."""

    split: str
    id: object
    old: Mapping[str, Any] | None
    new: Mapping[str, Any] | None


@dataclass(frozen=True)
class ConfigDiff:
    """`by_column` counts the changed rows; a row that moved to another split is one of them."""

    config: str
    old_rows: int
    new_rows: int
    added: int = 0
    removed: int = 0
    changed: int = 0
    by_column: Mapping[str, int] = field(default_factory=dict)
    layout: tuple[str, ...] = ()
    examples: tuple[RowChange, ...] = ()

    @property
    def same(self) -> bool:
        return not (self.added or self.removed or self.changed or self.layout)


@dataclass(frozen=True)
class ReleaseDiff:
    """`inputs` maps each manifest field that differs to its old and new value."""

    inputs: Mapping[str, tuple[Any, Any]]
    configs: tuple[ConfigDiff, ...]

    @property
    def same_rows(self) -> bool:
        return all(config.same for config in self.configs)


def diff(old: str | Path, new: str | Path, examples: int = EXAMPLES) -> ReleaseDiff:
    """Each side is a folder or `org/name@tag`."""
    with release_folder(old) as old_folder, release_folder(new) as new_folder:
        before, after = read_release(old_folder), read_release(new_folder)
    if before.manifest.corpus != after.manifest.corpus:
        raise VeilbenchError(
            f"{old} is {before.manifest.corpus} and {new} is {after.manifest.corpus}. "
            "Name two releases of one corpus."
        )
    return diff_releases(before, after, examples)


def diff_releases(old: Release, new: Release, examples: int = EXAMPLES) -> ReleaseDiff:
    before, after = _inputs(old.manifest), _inputs(new.manifest)
    return ReleaseDiff(
        inputs={
            name: (before.get(name), after.get(name))
            for name in before | after
            if before.get(name) != after.get(name)
        },
        configs=tuple(
            _diff_config(name, old.tables.get(name, {}), new.tables.get(name, {}), examples)
            for name in {**new.tables, **old.tables}
        ),
    )


def _inputs(manifest: Manifest) -> dict[str, Any]:
    fields = manifest.model_dump(mode="json", include=set(_INPUTS))
    sources = {f"source {source['name']}": source["sha256"] for source in fields.pop("sources")}
    parameters = {f"parameter {name}": value for name, value in fields.pop("parameters").items()}
    return fields | {"lock": manifest.lock and manifest.lock.sha256} | sources | parameters


class _Rows:
    """A config's splits as one list of rows."""

    def __init__(self, splits: Mapping[str, pa.Table]) -> None:
        self._tables = list(splits.values())
        self.types = {field.name: field.type for table in self._tables for field in table.schema}
        self.splits = [name for name, table in splits.items() for _ in range(table.num_rows)]
        # Counting occurrences keeps a damaged release's repeated ids apart.
        seen: Counter[str] = Counter()
        self.positions = {}
        self.ids = self.column("id")
        for position, row_id in enumerate(map(str, self.ids)):
            seen[row_id] += 1
            self.positions[row_id, seen[row_id]] = position

    def column(self, name: str) -> list[Any]:
        if name == _SPLIT:
            return self.splits
        values: list[Any] = []
        for table in self._tables:
            values += table[name].to_pylist() if name in table.column_names else [None] * len(table)
        return values

    def row(self, position: int) -> dict[str, Any]:
        for table in self._tables:
            if position < len(table):
                return dict(table.slice(position, 1).to_pylist()[0])
            position -= len(table)
        raise IndexError(position)


def _diff_config(
    name: str, old_splits: Mapping[str, pa.Table], new_splits: Mapping[str, pa.Table], limit: int
) -> ConfigDiff:
    sizes = [sum(map(len, splits.values())) for splits in (old_splits, new_splits)]
    if old_splits == new_splits:
        return ConfigDiff(name, sizes[0], sizes[1])
    old, new = _Rows(old_splits), _Rows(new_splits)
    added = [position for key, position in new.positions.items() if key not in old.positions]
    removed = [position for key, position in old.positions.items() if key not in new.positions]
    pairs = [(at, new.positions[key]) for key, at in old.positions.items() if key in new.positions]

    changes: dict[tuple[int, int], dict[str, tuple[Any, Any]]] = {}
    for column in (_SPLIT, *(column for column in old.types if column in new.types)):
        before, after = old.column(column), new.column(column)
        for was, now in pairs:
            if before[was] != after[now]:
                changes.setdefault((was, now), {})[column] = before[was], after[now]

    examples = [
        RowChange(
            old.splits[was],
            old.ids[was],
            {column: values[0] for column, values in changes[was, now].items()},
            {column: values[1] for column, values in changes[was, now].items()},
        )
        for was, now in sorted(changes)[:limit]
    ]
    examples += (
        RowChange(old.splits[at], old.ids[at], old.row(at), None) for at in removed[:limit]
    )
    examples += (RowChange(new.splits[at], new.ids[at], None, new.row(at)) for at in added[:limit])
    stayed = [now for was, now in pairs if old.splits[was] == new.splits[now]]
    return ConfigDiff(
        name,
        sizes[0],
        sizes[1],
        added=len(added),
        removed=len(removed),
        changed=len(changes),
        by_column=Counter(column for columns in changes.values() for column in columns),
        layout=_layout_changes(old, new, reordered=stayed != sorted(stayed)),
        examples=tuple(examples),
    )


def _layout_changes(old: _Rows, new: _Rows, reordered: bool) -> tuple[str, ...]:
    if not (old.types and new.types):
        return ("config added" if new.types else "config removed",)
    kept = [column for column in old.types if column in new.types]
    columns_moved = kept != [column for column in new.types if column in old.types]
    return (
        *(f"column {column} added" for column in new.types if column not in old.types),
        *(f"column {column} removed" for column in old.types if column not in new.types),
        *(
            f"column {column} was {old.types[column]}, is {new.types[column]}"
            for column in kept
            if old.types[column] != new.types[column]
        ),
        *["columns reordered"] * columns_moved,
        *["rows reordered"] * reordered,
    )
