"""Excel workbooks. One sheet's values are read, and no cell is ever written as a formula."""

import datetime
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, cast
from zipfile import ZipFile

import openpyxl
import xlsxwriter
from openpyxl.utils.datetime import to_excel

from veilbench.errors import VeilbenchError, listed
from veilbench.files.batch import Batch, Rows, to_cell, to_json
from veilbench.files.column_names import matching_columns
from veilbench.files.formats.base import Format, Header, Source
from veilbench.files.formats.grid import NumberedRows, grid_batches

MAX_UNPACKED = 512 << 20
_MAX_CELL = 32_767
_MAX_COLUMNS = 16_384
# How a workbook spells the characters that XML cannot hold, and an underscore before such a code.
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)

# These are about styles and rules, which are not read anyway.
warnings.filterwarnings(
    "ignore", ".*(extension is not supported|no default style)", module="openpyxl"
)


class _Shown(str):
    """A number or a date as text. It remembers its cell, to be the same in another workbook."""

    cell: tuple[float, str]


class Xlsx(Format):
    binary = True
    max_rows = 1_048_575
    options = ("sheet",)

    def read(self, source: Source) -> Iterator[Batch]:
        return grid_batches(_rows(source), "xlsx", source.name, "Row")

    def encode(self, rows: Rows, header: Header) -> bytes:
        return to_json([list(map(_stored, row)) for row in rows.typed_cells(header.names)]).encode()

    def write(self, file: BinaryIO, chunks: Iterable[bytes], header: Header, scratch: Path) -> None:
        if len(header.names) > _MAX_COLUMNS:
            raise VeilbenchError(f"A sheet holds {_MAX_COLUMNS:,} columns. Write CSV or Parquet.")
        settings = {"constant_memory": True, "tmpdir": str(scratch), "use_zip64": True}
        book = xlsxwriter.Workbook(file, settings)
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # The same bytes each time.
        sheet = book.add_worksheet()
        style = cache(lambda code: book.add_format({"num_format": code}))
        stays_text = book.add_format({"quote_prefix": True})  # Even once the cell is edited.
        rows = chain([map(_stored, header.names)], chain.from_iterable(map(json.loads, chunks)))
        with closing(sheet.row_data_fh):
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if not isinstance(cell, str):
                        sheet.write(row, column, cell[0], style(cell[1]))
                    elif cell.startswith("<r>") and cell.endswith("</r>"):
                        # XlsxWriter would take this for markup of its own.
                        sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
                    elif cell:
                        sheet.write_string(
                            row, column, cell, stays_text if cell[0] in "=+-@" else None
                        )
            try:
                book.close()
            except xlsxwriter.exceptions.FileCreateError as error:
                raise OSError(error) from None


def _stored(value: Any) -> str | tuple[float, str]:
    if isinstance(value, _Shown):
        return value.cell
    # A spreadsheet keeps 15 digits, so a longer id has to be text.
    if isinstance(value, int | float) and abs(value) < 1e15:
        return value, "General"
    text = to_cell(value)
    if len(text) > _MAX_CELL // 2 and len(text.encode("utf-16-le")) > 2 * _MAX_CELL:
        raise VeilbenchError(
            f"A cell of a sheet holds {_MAX_CELL:,} characters, and the one that starts "
            f"{text[:40]!r} needs more. Write CSV, JSON Lines or Parquet."
        )
    return text


def _rows(source: Source) -> NumberedRows:
    width = 0
    try:
        with ZipFile(cast(Path, source.path)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise VeilbenchError(
                    f"It unpacks to more than the limit of {MAX_UNPACKED >> 20} MB. "
                    'Save the sheet as "CSV UTF-8", which has no limit.'
                )
        for number, cells in _cells(source):
            row = list(map(_text, cells))
            while len(row) > width and not row[-1].strip():
                row.pop()
            if width := width or len(row):
                yield number, row + [""] * (width - len(row)) if any(row) else []
    except VeilbenchError:
        raise
    except Exception as error:  # A damaged workbook fails in the zip, XML or cell parser.
        raise VeilbenchError(
            f"It cannot be read as an Excel workbook ({error}). Save it as .xlsx with no password "
            "or, if it is in another format, pass --format."
        ) from None


def _cells(source: Source) -> Iterator[tuple[int, Iterable[Any]]]:
    """A formula gives its saved result, which takes a second reader, opened only when needed."""
    with ExitStack() as stack:

        def numbered(results: bool) -> Iterator[tuple[int, Any]]:
            file = stack.enter_context(cast(Path, source.path).open("rb"))
            book = openpyxl.load_workbook(file, read_only=True, data_only=results, keep_links=False)
            first = source.options.skip_lines + 1
            yield from enumerate(_sheet(book, source.options.sheet).iter_rows(first), first)

        results = numbered(True)
        for number, cells in numbered(False):
            if any(cell.data_type == "f" for cell in cells):
                saved = next(row for other, row in results if other == number)
                # With no result, it is a text starting with = that a script took for a formula.
                cells = [
                    cell if result.value is None and result.data_type == "n" else result
                    for cell, result in zip(cells, saved, strict=True)
                ]
            yield number, cells


def _sheet(book: Any, wanted: str | None) -> Any:
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs state too small a size, which would drop rows.
    titles = [sheet.title for sheet in book.worksheets]
    if wanted is not None:
        found = matching_columns(titles, wanted)
    else:
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        found = [sheet.title for sheet in visible if any(map(any, sheet.values))] or titles[:1]
    if len(found) != 1:
        problem = "It has several sheets" if wanted is None else f"It has no sheet {wanted!r}"
        raise VeilbenchError(f"{problem}. Choose one with --sheet: {listed(titles)}.")
    return book[found[0]]


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value)
    if value is None or cell.data_type == "f":
        return getattr(value, "text", None) or ""
    style = cell.number_format
    text = to_cell(value)
    if isinstance(value, datetime.datetime):
        text = text.removesuffix(" 00:00:00")
    elif isinstance(value, int) and not style.strip("0"):
        text = text.zfill(len(style))  # The style 000 shows 7 as 007.
    shown = _Shown(text)
    shown.cell = value if isinstance(value, int | float) else to_excel(value), style
    return shown


FORMAT = Xlsx()
