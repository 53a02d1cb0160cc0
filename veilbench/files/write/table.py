"""Write rows of strings in whichever format a file's name asks for."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from veilbench.atomic import clear_scratch
from veilbench.errors import VeilbenchError
from veilbench.files.batch import CellBatch, grouped
from veilbench.files.formats.base import Header
from veilbench.files.formats.registry import SUFFIXES, format_of
from veilbench.files.write.output import check_row_count, encode, write_chunks


def write_rows(
    path: Path, names: Sequence[str], rows: Iterable[Sequence[str]], *, guarded: bool = False
) -> int:
    """Return the number of rows. `guarded` keeps a spreadsheet from running CSV and TSV cells."""
    format = format_of(path)
    if format is None or format == "lines":
        endings = ", ".join(ends[0] for name, ends in SUFFIXES.items() if name != "lines")
        raise VeilbenchError(f"End the name {path} in one of {endings}.")
    header, count = Header(list(names), guarded=guarded), 0

    def chunks() -> Iterator[bytes]:
        nonlocal count
        for group in grouped(map(list, rows), lambda row: sum(map(len, row))):
            check_row_count(format, count := count + len(group))
            yield encode(CellBatch(format, header.names, group), format, header)

    clear_scratch(path.resolve())
    write_chunks(path, format, header, chunks())
    return count
