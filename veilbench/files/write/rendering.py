"""Turn a batch and its new columns into the bytes of one piece of output.

This runs on the workers, which leaves the process that writes the file little to do.
"""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from veilbench.errors import VeilbenchError
from veilbench.files.batch import Batch, to_json
from veilbench.files.formats.registry import DELIMITERS
from veilbench.text.edits import Edit

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Layout:
    """The format and the columns of one output file."""

    format: str
    names: list[str]
    schema: "pa.Schema | None"
    added: list[str]
    """The names of the new text, of its edits and, with several variants, of their number."""
    variants: int


def render_header(layout: Layout) -> bytes:
    if layout.format not in DELIMITERS:
        return b""
    return _delimited([layout.names + layout.added], layout.format).encode()


def render(
    batch: Batch, texts: list[str | None], edits: list[tuple[Edit, ...]], layout: Layout
) -> bytes:
    """`texts` and `edits` hold each row's variants in turn."""
    if layout.format == "jsonl":
        # Half an emoji, as a cut tweet has, goes back to being a JSON escape.
        return _json_lines(batch, texts, edits, layout).encode(errors="backslashreplace")
    try:
        if layout.format == "parquet":
            return _arrow_stream(batch, texts, edits, layout)
        if layout.format == "lines":
            return _plain_lines(texts).encode()
        rows = _repeated(batch.cells(layout.names), layout.variants)
        added = zip(texts, map(_edits_json, edits), *_numbers(batch, layout), strict=True)
        return _delimited(map(chain, rows, added), layout.format).encode()
    except UnicodeEncodeError as error:
        raise VeilbenchError(
            f"A row holds half a character ({error.object[error.start]!a}), which only JSON Lines "
            "can store. Write to a .jsonl file."
        ) from None


def render_unchanged(batches: Iterable[Batch], format: str) -> Iterator[bytes]:
    """The pieces of a whole file, with no column added."""
    for index, batch in enumerate(batches):
        if format == "parquet":
            yield _serialised(batch.table())
        elif format == "jsonl":
            yield "".join(f"{line}\n" for line in batch.json_objects()).encode()
        else:
            header = [] if index else [batch.names]
            yield _delimited([*header, *batch.cells(batch.names)], format).encode()


def _delimited(rows: Iterable[Iterable[object]], format: str) -> str:
    lines: list[str] = []
    # Python quotes a carriage return only if its own lines end in one, so cut that off after.
    csv.writer(SimpleNamespace(write=lines.append), delimiter=DELIMITERS[format]).writerows(rows)
    return "".join([line[:-2] + "\n" for line in lines])


def _repeated(rows: Sequence[Any], times: int) -> Sequence[Any]:
    return rows if times == 1 else [row for row in rows for _ in range(times)]


def _numbers(batch: Batch, layout: Layout) -> list[list[int]]:
    """The column of variant numbers, if there is one."""
    return [list(range(layout.variants)) * len(batch)] if layout.variants > 1 else []


def _edit_objects(edits: Sequence[Edit]) -> list[dict[str, object]]:
    return [
        {"start": start, "end": end, "text": text, "rules": rules}
        for start, end, text, rules in edits
    ]


def _edits_json(edits: Sequence[Edit]) -> str:
    return to_json(_edit_objects(edits)) if edits else "[]"


def _json_lines(
    batch: Batch, texts: list[str | None], edits: list[tuple[Edit, ...]], layout: Layout
) -> str:
    lines = []
    added = zip(texts, map(_edit_objects, edits), *_numbers(batch, layout), strict=True)
    for line, values in zip(_repeated(batch.json_objects(), layout.variants), added, strict=True):
        opening = line[:-1].rstrip()
        members = to_json(dict(zip(layout.added, values, strict=True)))[1:]
        lines.append(f"{opening}{'' if opening == '{' else ', '}{members}\n")
    return "".join(lines)


def _plain_lines(texts: list[str | None]) -> str:
    if any("\n" in text or "\r" in text for text in texts if text):
        raise VeilbenchError(
            "A text holds a line break, so as plain lines it would become two rows. "
            "Write CSV, JSON Lines or Parquet."
        )
    return "".join([f"{text or ''}\n" for text in texts])


def _arrow_stream(
    batch: Batch, texts: list[str | None], edits: list[tuple[Edit, ...]], layout: Layout
) -> bytes:
    import pyarrow as pa

    from veilbench.text.arrow import edits_array, integers_array, texts_array

    table = batch.table(layout.schema)
    if layout.variants > 1:
        # Slices work on every type, which `take` does not.
        rows = _repeated([table[row : row + 1] for row in range(len(table))], layout.variants)
        table = pa.concat_tables([table[:0], *rows]).combine_chunks()
    columns = [
        texts_array(texts),
        edits_array(edits),
        *map(integers_array, _numbers(batch, layout)),
    ]
    for name, column in zip(layout.added, columns, strict=True):
        table = table.append_column(name, column)
    return _serialised(table)


def _serialised(table: "pa.Table") -> bytes:
    import pyarrow as pa

    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, table.schema) as writer:
        writer.write_table(table)
    return bytes(stream.getvalue())
