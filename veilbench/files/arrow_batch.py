"""Rows with typed columns, from Parquet files, the Hub and tables in memory."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import pyarrow as pa

from veilbench.errors import VeilbenchError
from veilbench.files import nested
from veilbench.files.batch import Batch, to_cell
from veilbench.files.column_names import require_distinct


@dataclass
class ArrowBatch(Batch):
    data: pa.Table

    @classmethod
    def of(cls, data: pa.Table) -> "ArrowBatch":
        return cls("parquet", data.column_names, data)

    def __len__(self) -> int:
        return len(self.data)

    def part(self, start: int, stop: int) -> Batch:
        return self.of(self.data[start:stop])

    def values(self, name: str) -> list[Any]:
        if name in self.names:
            return _python_values(self.data[name], name)
        top = name.partition(".")[0]
        return [nested.value_at({top: value}, name) for value in self.values(top)]

    def find(self, wanted: str | None, **choice: Any) -> str:
        inside = [field.name for field in self.data.schema if field.type.num_fields]
        rows = ({name: value} for name in inside for value in self.values(name))
        return nested.find(self.names, rows, wanted, **choice)

    def cells(self, names: list[str]) -> Sequence[Sequence[str]]:
        self.require_columns(names)
        require_distinct(names)
        return list(zip(*(_cells(self.data[name], name) for name in names), strict=True))

    def typed_cells(self, names: list[str]) -> Sequence[Sequence[Any]]:
        self.require_columns(names)
        require_distinct(names)
        return list(zip(*map(self.json_values, names), strict=True))

    def json_values(self, name: str) -> list[Any]:
        column = self.data[name]
        if pa.types.is_float32(column.type):
            column = _as_written(column).cast(pa.float64())
        values = _python_values(column, name)
        return _finite(values) if _holds_floats(column.type) else values

    def table(self, schema: pa.Schema | None = None) -> pa.Table:
        if schema is None or schema == self.data.schema:
            return self.data
        self.require_columns(schema.names)
        for field in schema:
            own = self.data.schema.field(field.name).type
            if own != field.type and not pa.types.is_null(own) and not _both_text(own, field.type):
                raise VeilbenchError(
                    f"Its column {field.name!r} holds {own}, but {field.type} in the files before "
                    "it. Write to a folder or to JSON Lines."
                )
        return self.data.select(schema.names).cast(schema)

    def label_names(self, name: str) -> list[str] | None:
        described = json.loads((self.data.schema.metadata or {}).get(b"huggingface", "{}"))
        feature = described.get("info", {}).get("features", {}).get(name)
        return feature.get("names") if isinstance(feature, dict) else None


def _both_text(one: pa.DataType, other: pa.DataType) -> bool:
    return {one, other} <= {pa.string(), pa.large_string(), pa.string_view()}


def _python_values(column: pa.ChunkedArray, name: str) -> list[Any]:
    try:
        return cast(list[Any], column.to_pylist())
    except (ValueError, OverflowError) as error:
        raise VeilbenchError(
            f"The column {name!r} holds a value that is not a valid {column.type} ({error}). "
            "Mend it, or drop the column."
        ) from None


def _cells(column: pa.ChunkedArray, name: str) -> list[str]:
    if pa.types.is_float32(column.type):
        column = _as_written(column)
    return list(map(to_cell, _python_values(column, name)))


def _as_written(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Python would widen a float32 of 0.1 to 0.10000000149."""
    return column.cast(pa.string())


def _holds_floats(kind: pa.DataType) -> bool:
    kind = getattr(kind, "storage_type", kind)
    inner = (kind.field(index).type for index in range(kind.num_fields))
    return pa.types.is_floating(kind) or any(map(_holds_floats, inner))


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, dict):
        return {key: _finite(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
