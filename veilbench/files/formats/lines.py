"""Plain text, with one text on each line."""

import logging
from collections.abc import Iterator

from veilbench.errors import VeilbenchError
from veilbench.files.batch import Batch, CellBatch, Rows, grouped
from veilbench.files.formats.base import Format, Header, Source
from veilbench.files.formats.decoding import read_lines

log = logging.getLogger(__name__)


class Lines(Format):
    fixed_columns = False

    def read(self, source: Source) -> Iterator[Batch]:
        rows = ([line.rstrip("\r\n")] for line in read_lines(source))
        for index, group in enumerate(grouped(rows, lambda row: len(row[0]))):
            first = group[0][0] if group and not index and not source.options.format else ""
            if "\t" in first or first.startswith(('{"', '[{"')):
                other = "tsv" if "\t" in first else "json"
                log.warning("%s: read as plain lines. For columns: --format %s", source.name, other)
            yield CellBatch("lines", ["text"], group)

    def encode(self, rows: Rows, header: Header) -> bytes:
        texts = rows.values(header.text_column)
        if any("\n" in text or "\r" in text for text in texts if text):
            raise VeilbenchError(
                "A text holds a line break, so as plain lines it would become two rows. "
                "Write CSV, JSON Lines or Parquet."
            )
        return "".join([f"{text or ''}\n" for text in texts]).encode()


FORMAT = Lines()
