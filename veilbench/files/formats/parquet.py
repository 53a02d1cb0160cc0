"""Parquet, which keeps types, nulls and metadata."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from veilbench.errors import VeilbenchError
from veilbench.files.arrow_batch import ArrowBatch
from veilbench.files.batch import BATCH_CHARACTERS, BATCH_ROWS, Batch, Rows
from veilbench.files.formats.base import Format, Header, Source

_ROW_GROUP_BYTES = 32 << 20


class Parquet(Format):
    binary = typed = True

    def read(self, source: Source) -> Iterator[Batch]:
        try:
            # A buffer in place of read-ahead keeps memory flat, however large a row group is.
            with pq.ParquetFile(source.path, pre_buffer=False, buffer_size=1 << 20) as file:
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
                f"It cannot be read as Parquet ({error}). "
                "If it is in another format, pass --format."
            ) from None

    def row_count(self, path: Path) -> int | None:
        try:
            return int(pq.read_metadata(path).num_rows)
        except (pa.ArrowException, OSError):
            return None  # Reading the rows will say what is wrong.

    def encode(self, rows: Rows, header: Header) -> bytes:
        table, stream = rows.table(header.schema), pa.BufferOutputStream()
        with pa.ipc.new_stream(stream, table.schema) as writer:
            writer.write_table(table)
        return bytes(stream.getvalue())

    def write(self, file: BinaryIO, chunks: Iterable[bytes], header: Header, scratch: Path) -> None:
        with ExitStack() as stack:
            writer = None
            for group in _row_groups(chunks):
                table = pa.concat_tables(pa.ipc.open_stream(chunk).read_all() for chunk in group)
                try:
                    writer = writer or stack.enter_context(pq.ParquetWriter(file, table.schema))
                except pa.ArrowNotImplementedError as error:
                    raise VeilbenchError(
                        f"Parquet cannot hold one of the columns ({error}). Write JSON Lines."
                    ) from None
                writer.write_table(table)
                del table


def _row_groups(chunks: Iterable[bytes]) -> Iterator[list[bytes]]:
    group: list[bytes] = []
    size = 0
    for chunk in chunks:
        if size >= _ROW_GROUP_BYTES:
            yield group
            group.clear()
            size = 0
        group.append(chunk)
        size += len(chunk)
    yield group


FORMAT = Parquet()
