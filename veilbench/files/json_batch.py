"""JSON objects. Each is kept as written, so its numbers, key order and types survive."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from veilbench.errors import VeilbenchError, listed
from veilbench.files import nested
from veilbench.files.batch import Batch, grouped, to_cell

if TYPE_CHECKING:
    import pyarrow as pa

Record = tuple[str, dict[str, Any]]
"""An object as it was written, on one line, and as it was decoded."""

_numbers_as_written = json.JSONDecoder(parse_float=str, parse_constant=str).decode


@dataclass
class JsonBatch(Batch):
    lines: list[str]
    records: list[dict[str, Any]]

    def __len__(self) -> int:
        return len(self.lines)

    def part(self, start: int, stop: int) -> Batch:
        return replace(self, lines=self.lines[start:stop], records=self.records[start:stop])

    def values(self, name: str) -> list[Any]:
        return [row[name] if name in row else nested.value_at(row, name) for row in self.records]

    def find(self, wanted: str | None, **choice: Any) -> str:
        return nested.find(self.names, self.records, wanted, **choice)

    def absent(self, name: str) -> int:
        return sum(
            nested.value_at(row, name, ...) is ... for row in self.records if name not in row
        )

    def cells(self, names: list[str]) -> Sequence[Sequence[str]]:
        rows = []
        for line, record in zip(self.lines, self.records, strict=True):
            if float in map(type, record.values()):
                # As a float, 1.10 would lose its zero and a long number its last digits.
                written = _numbers_as_written(line)
                record = record | {k: written[k] for k, v in record.items() if type(v) is float}
            rows.append([to_cell(record.get(name)) for name in names])
        return rows

    def typed_cells(self, names: list[str]) -> Sequence[Sequence[Any]]:
        return [list(map(record.get, names)) for record in self.records]

    def json_objects(self) -> list[str]:
        return self.lines

    def table(self, schema: "pa.Schema | None" = None) -> "pa.Table":
        import pyarrow as pa

        columns = {}
        for name in self.names if schema is None else schema.names:
            kind = None if schema is None else schema.field(name).type
            values = [record.get(name) for record in self.records]
            if {bool, float} <= set(map(type, values)):
                raise _untypable(f"The values of {name!r}", "true or false among numbers")
            try:
                columns[name] = pa.array(values, kind)
            except (pa.ArrowException, OverflowError, UnicodeError) as error:
                raise _untypable(f"The values of {name!r}", error) from None
        return pa.table(columns)


def json_batches(objects: Iterable[Record], format: str) -> Iterator[JsonBatch]:
    for group in grouped(objects, lambda row: len(row[0])):
        records = [record for _, record in group]
        names = list(dict.fromkeys(chain.from_iterable(records)))
        try:
            "".join(names).encode()
        except UnicodeEncodeError:
            raise VeilbenchError(
                f"A key holds half a character: {listed(names)}. Mend it."
            ) from None
        yield JsonBatch(format, names, [line for line, _ in group], records)


def common_schema(so_far: "pa.Schema | None", batch: Batch) -> "pa.Schema":
    import pyarrow as pa

    schemas = [so_far or pa.schema([]), batch.table().schema]
    try:
        return pa.unify_schemas(schemas, promote_options="permissive")
    except pa.ArrowException as error:
        raise _untypable("The values of one key", error) from None


def _untypable(subject: str, error: object) -> VeilbenchError:
    return VeilbenchError(
        f"{subject} do not fit one column type ({error}). Make them alike, or write JSON Lines."
    )
