"""The two files that an audit writes for other programs: texts to score, and texts that evaded."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pyarrow as pa

from veilbench.auditing.examples import Example
from veilbench.auditing.predictions import text_id
from veilbench.auditing.rows import Rows
from veilbench.errors import VeilbenchError
from veilbench.files.arrow_batch import ArrowBatch
from veilbench.files.formats.base import Header
from veilbench.files.formats.registry import SUFFIXES, format_of
from veilbench.files.options import ReadOptions
from veilbench.files.read.shards import find_shards
from veilbench.files.write.output import check_row_count, encode, write_chunks
from veilbench.files.write.table import write_rows

TEXT_COLUMNS = ("id", "text")
FAILURE_COLUMNS = ("text", "label", "original", "row", "recipe", "evaded")


def check_destination(path: Path, columns: Sequence[str]) -> None:
    """Fail before the slow work. Only a file with just these columns, an earlier export, may go."""
    if format_of(path) in (None, "lines"):
        endings = ", ".join(ends[0] for name, ends in SUFFIXES.items() if name != "lines")
        raise VeilbenchError(f"End the name {path} in one of {endings}.")
    if path.is_dir() or (path.is_file() and path.stat().st_size and not _holds(path, columns)):
        raise VeilbenchError(
            f"{path} holds more than an earlier export, perhaps scores, and this would overwrite "
            "it. Choose another name, or delete it first."
        )


def write_texts(path: Path, texts: Iterable[str]) -> int:
    """Write each distinct text once, with its id, and return their number."""
    seen: set[str] = set()

    def rows() -> Iterator[list[str]]:
        for text in texts:
            if (key := text_id(text)) not in seen:
                seen.add(key)
                yield [key, text]

    return write_rows(path, TEXT_COLUMNS, rows(), guarded=True)


def write_failures(path: Path, rows: Rows, evasions: Iterable[Example]) -> None:
    """Each text once, with its row's label as the input has it."""
    label_of = dict(zip(rows.numbers, rows.labels, strict=True))
    # The search comes last, and its name is the one to keep for a text that was found twice.
    found = sorted({e.disguised.text: e for e in evasions}.values(), key=lambda e: e.row)
    labels = [label_of[each.row] for each in found]
    columns = [
        [each.disguised.text for each in found],
        labels if len(set(map(type, labels))) == 1 else list(map(str, labels)),
        [each.original for each in found],
        [each.row for each in found],
        [each.condition.recipe for each in found],
        [each.evaded for each in found],
    ]
    table = pa.table(columns, names=list(FAILURE_COLUMNS))
    format = str(format_of(path))
    check_row_count(format, len(table))
    header = Header(table.column_names, schema=table.schema, guarded=True)
    write_chunks(path, format, header, [encode(ArrowBatch.of(table), format, header)])


def _holds(path: Path, columns: Sequence[str]) -> bool:
    try:
        batches = (batch for shard in find_shards(path, ReadOptions()) for batch in shard.batches())
        return all(set(batch.names) in (set(columns), set()) for batch in batches)
    except VeilbenchError:
        return False
