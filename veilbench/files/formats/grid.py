"""A header above rows of cells, as CSV files and spreadsheets have it."""

import logging
from collections.abc import Iterator

from veilbench.errors import VeilbenchError
from veilbench.files.batch import CellBatch, grouped

NumberedRows = Iterator[tuple[int, list[str]]]

log = logging.getLogger(__name__)


def grid_batches(rows: NumberedRows, format: str, origin: str, unit: str) -> Iterator[CellBatch]:
    """`rows` starts with the header. `unit` is what messages call a row's number."""
    number, names = next(rows, (0, []))
    if not names:
        raise VeilbenchError("It is empty: a table needs at least a header line.")
    for group in grouped(_checked(rows, names, number, origin, unit), lambda r: sum(map(len, r))):
        if len(names) > 1 and not any(names[1:]) and group and all(group[0]):
            raise VeilbenchError(
                f"{unit} {number} names only the first of {len(names)} columns. Name the others "
                "or, if it is a title, pass --skip-lines with the number of lines above the header."
            )
        yield CellBatch(format, names, group)


def _checked(
    rows: NumberedRows, names: list[str], header_number: int, origin: str, unit: str
) -> Iterator[list[str]]:
    width, blank = len(names), 0
    repeated_headers = (names, ["\ufeff" + names[0], *names[1:]]) if width > 1 else ()
    for number, row in rows:
        if not any(map(str.strip, row)) and (width > 1 or not row):
            blank += 1
        elif len(row) != width:
            remedy = (
                "Give every row all its cells, and quote any that holds the delimiter or a line "
                "break. For another separator, pass --delimiter; for another format, "
                "such as one text on each line, --format."
                if unit == "Line"
                else "Give every column a name."
            )
            raise VeilbenchError(
                f"{unit} {number} has {len(row)} cell(s), but the header on {unit.lower()} "
                f"{header_number} has {width}. If a title stands above the header, pass "
                f"--skip-lines. {remedy}"
            )
        elif row in repeated_headers:
            raise VeilbenchError(
                f"{unit} {number} repeats the header, as when files are joined. Remove it, or "
                "give the folder that holds those files."
            )
        else:
            yield row
    if blank:
        log.warning("%s: skipped %d blank row(s).", origin, blank)
