"""JSON Lines. Each line is kept as written, so its numbers, key order and types survive."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from veilbench.errors import VeilbenchError
from veilbench.files.batch import Batch, grouped, to_cell
from veilbench.files.column_names import folded, listed

if TYPE_CHECKING:
    import pyarrow as pa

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
        """A row that spells the key another way still counts; one that lacks it gives None."""
        spellings = [other for other in self.names if folded(other) == folded(name)]
        return [
            record[name]
            if name in record
            else next((record[other] for other in spellings if other in record), None)
            for record in self.records
        ]

    def cells(self, names: list[str]) -> Sequence[Sequence[str]]:
        rows = []
        for line, record in zip(self.lines, self.records, strict=True):
            if float in map(type, record.values()):
                # As a float, 1.10 would lose its zero and a long number its last digits.
                written = _numbers_as_written(line)
                record = record | {k: written[k] for k, v in record.items() if type(v) is float}
            rows.append([to_cell(record.get(name)) for name in names])
        return rows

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


def json_batches(lines: Iterator[str], skipped: int) -> Iterator[JsonBatch]:
    numbered = (
        (number, stripped)
        for number, line in enumerate(lines, skipped + 1)
        # Files joined with `cat` keep a byte-order mark at each seam.
        if (stripped := line.removeprefix("\ufeff").strip())
    )
    for group in grouped(numbered, lambda row: len(row[1])):
        records = [_record(number, line) for number, line in group]
        names = list(dict.fromkeys(chain.from_iterable(records)))
        try:
            "".join(names).encode()
        except UnicodeEncodeError:
            raise VeilbenchError(
                f"A key holds half a character: {listed(names)}. Mend it."
            ) from None
        yield JsonBatch("jsonl", names, [line for _, line in group], records)


def common_schema(so_far: "pa.Schema | None", batch: Batch) -> "pa.Schema":
    import pyarrow as pa

    schemas = [so_far or pa.schema([]), batch.table().schema]
    try:
        return pa.unify_schemas(schemas, promote_options="permissive")
    except pa.ArrowException as error:
        raise _untypable("The values of one key", error) from None


def _record(number: int, line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        problem = f"is not valid JSON ({getattr(error, 'msg', error)})"
    else:
        if isinstance(record, dict):
            return record
        problem = "is not a JSON object"
    raise VeilbenchError(
        f"Line {number} {problem}. JSON Lines holds one whole object on each line; "
        "`jq -c '.[]'` turns a JSON array into that, and `jq -c .` indented objects."
    )


def _untypable(subject: str, error: object) -> VeilbenchError:
    return VeilbenchError(
        f"{subject} do not fit one column type ({error}). Make them alike, or write JSON Lines."
    )
