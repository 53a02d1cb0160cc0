"""Plain text, with one text on each line."""

import logging
import re
from collections.abc import Iterator

from veilbench.errors import VeilbenchError
from veilbench.files.batch import Batch, CellBatch, Rows, grouped
from veilbench.files.column_names import TEXT_NAMES
from veilbench.files.formats.base import Format, Header, Source
from veilbench.files.formats.decoding import read_lines

log = logging.getLogger(__name__)


class Lines(Format):
    fixed_columns = False

    def read(self, source: Source) -> Iterator[Batch]:
        rows = ([line.rstrip("\r\n")] for line in read_lines(source))
        for index, group in enumerate(grouped(rows, lambda row: len(row[0]))):
            if group and not index and not source.options.format and _has_columns(group[0][0]):
                doubt = "Its first line looks like columns. Pass --format csv, tsv, json or lines."
                if not (source.path and source.path.is_file()):
                    raise VeilbenchError(doubt)  # A pipe has no name to settle it.
                log.warning("%s: read as plain lines. %s", source.name, doubt)
            yield CellBatch("lines", ["text"], group)

    def encode(self, rows: Rows, header: Header) -> bytes:
        texts = rows.values(header.text_column)
        if any("\n" in text or "\r" in text for text in texts if text):
            raise VeilbenchError(
                "A text holds a line break, so as plain lines it would become two rows. "
                "Write CSV, JSON Lines or Parquet."
            )
        return "".join([f"{text or ''}\n" for text in texts]).encode()


def _has_columns(line: str) -> bool:
    names = {name.strip('"').lower() for name in re.split("[,;\t]", line)}
    return line.startswith(('{"', '[{"')) or (len(names) > 1 and not names.isdisjoint(TEXT_NAMES))


FORMAT = Lines()
