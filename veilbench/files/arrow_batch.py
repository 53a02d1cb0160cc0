"""Typed tables: Parquet files and Arrow data."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import pyarrow as pa
import pyarrow.parquet as pq

from veilbench.errors import VeilbenchError
from veilbench.files.batch import BATCH_CHARACTERS, BATCH_ROWS, Batch, to_cell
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
        return _python_values(self.data[name], name)

    def cells(self, names: list[str]) -> Sequence[Sequence[str]]:
        self.require_columns(names)
        require_distinct(names)
        return list(zip(*(_cells(self.data[name], name) for name in names), strict=True))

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


def parquet_rows(path: Path) -> int | None:
    try:
        return int(pq.read_metadata(path).num_rows)
    except (pa.ArrowException, OSError):
        return None  # Reading the rows will say what is wrong.


def parquet_batches(path: Path) -> Iterator[ArrowBatch]:
    try:
        # A buffer in place of read-ahead keeps memory flat, however large a row group is.
        with pq.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as file:
            if not file.metadata.num_rows:
                yield ArrowBatch.of(file.schema_arrow.empty_table())
            for index in range(file.num_row_groups):
                group = file.metadata.row_group(index)
                fitting = BATCH_CHARACTERS * group.num_rows // max(group.total_byte_size, 1)
                size = min(max(fitting, 1), BATCH_ROWS)
                for rows in file.iter_batches(size, [index], use_threads=False):
                    yield ArrowBatch.of(pa.Table.from_batches([rows]))
    except (pa.ArrowException, OSError) as error:
        raise VeilbenchError(
            f"It cannot be read as Parquet ({error}). If it is in another format, pass --format."
        ) from None
