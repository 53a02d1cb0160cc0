"""CSV. The parser is strict, so a stray quote cannot swallow rows unnoticed."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import Any, BinaryIO

from veilbench.errors import VeilbenchError
from veilbench.files.batch import Batch, Rows
from veilbench.files.formats.base import Format, Header, Source
from veilbench.files.formats.decoding import MAX_LINE, read_lines
from veilbench.files.formats.grid import NumberedRows, grid_batches

_EXCEL_DELIMITER_LINE = re.compile(r'"?sep=(.)"?\s*')
# Apostrophes that a text already has are counted in, so that the guard can be undone exactly.
_FORMULA = re.compile(r"'*(?![+-]\d+(?:\.\d+)?\Z)(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def guard(cell: str) -> str:
    """An apostrophe in front stops a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


class Csv(Format):
    name = "csv"
    delimiters = ",;\t|"
    """The first is written. Excel saves with the others, depending on its language."""
    options = ("delimiter", "quotes")

    def read(self, source: Source) -> Iterator[Batch]:
        rows = self._rows(source)
        if source.options.guarded:
            rows = ((number, list(map(_unguard, row))) for number, row in rows)
        return grid_batches(rows, self.name, source.name, "Line")

    def _rows(self, source: Source) -> NumberedRows:
        lines = read_lines(source)
        delimiter, quotes = source.options.delimiter, source.options.quotes
        above = source.options.skip_lines
        for header in lines:
            if declared := _EXCEL_DELIMITER_LINE.fullmatch(header):
                delimiter = delimiter or declared[1]
            elif header.strip().strip(',;\t|" '):
                break
            above += 1
        else:
            return iter(())
        delimiter = delimiter or max(self.delimiters, key=re.sub(r'"[^"]*"', "", header).count)
        lines = chain([header], lines)
        if quotes is None and delimiter == "\t" and not source.options.guarded:
            return _parsed_if_unambiguous(lines, above)
        return _parsed(lines, delimiter, quotes is not False, above)

    def encode(self, rows: Rows, header: Header) -> bytes:
        return self._encoded(rows.cells(header.names), header)

    def write(self, file: BinaryIO, chunks: Iterable[bytes], header: Header, scratch: Path) -> None:
        super().write(file, chain([self._encoded([header.names], header)], chunks), header, scratch)

    def _encoded(self, rows: Iterable[Iterable[str]], header: Header) -> bytes:
        lines: list[str] = []
        writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=self.delimiters[0])
        writer.writerows((map(guard, row) for row in rows) if header.guarded else rows)
        # Python quotes a carriage return only if its own lines end in one, so cut that off after.
        return "".join([line[:-2] + "\n" for line in lines]).encode()


def _parsed(lines: Iterable[str], delimiter: str, quotes: bool, above: int) -> NumberedRows:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    quoting: Any = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, strict=True)
    number = above + 1
    try:
        for row in reader:
            yield number, row
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise VeilbenchError(
            f"The row on line {number} has a quote that is not closed, or text after a closing "
            f'quote ({error}). Inside a quoted cell, write a quote as "". '
            "If quotes are plain text in this file, pass --no-quotes."
        ) from None


def _parsed_if_unambiguous(lines: Iterable[str], above: int) -> NumberedRows:
    """Many programs write tabs and never quote. Stop where that reading is as likely as ours."""
    raw: list[str] = []
    first_line: dict[bool, int] = {}

    def noted() -> Iterator[str]:
        for line in lines:
            raw.append(line)
            yield line

    for number, row in _parsed(noted(), "\t", True, above):
        if len(raw) > 1 and len(row) > 1 and _reads_as_rows("".join(raw), len(row)):
            raise VeilbenchError(
                f"Lines {number} to {number + len(raw) - 1} are one row if quotes enclose cells, "
                "and several if they are plain text. Pass --quotes or --no-quotes."
            )
        if '"' in raw[0] and number > above + 1:
            first_line.setdefault('\t"' in f"\t{raw[0]}", number)
            if len(first_line) > 1:
                raise VeilbenchError(
                    f"Quotes are plain text on line {first_line[False]}, but may enclose a cell on "
                    f"line {first_line[True]}. Pass --no-quotes to keep them all, or --quotes."
                )
        raw.clear()
        yield number, row


def _reads_as_rows(raw: str, width: int) -> bool:
    lines = [line for line in raw.split("\n") if line.strip()]
    return len(lines) > 1 and all(line.count("\t") == width - 1 for line in lines)


FORMAT = Csv()
