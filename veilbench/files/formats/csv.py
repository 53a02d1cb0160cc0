"""CSV and TSV. The parser is strict, so a stray quote cannot swallow rows unnoticed."""

import csv
import logging
import re
from collections.abc import Iterator
from itertools import chain

from veilbench.errors import VeilbenchError
from veilbench.files.batch import CellBatch, grouped
from veilbench.files.formats.decoding import MAX_LINE
from veilbench.files.formats.registry import DELIMITERS
from veilbench.files.options import ReadOptions

_CANDIDATES = ",;\t|"
_EXCEL_DELIMITER_LINE = re.compile(r'"?sep=(.)"?\s*')
_ENCLOSING_QUOTE = re.compile(r'(?:^|\t)"')

log = logging.getLogger(__name__)


def header_delimiter(header: str, default: str) -> str:
    unquoted = re.sub(r'"[^"]*"', "", header)
    return max(default + _CANDIDATES, key=unquoted.count)


def delimited_batches(
    lines: Iterator[str], format: str, options: ReadOptions, origin: str
) -> Iterator[CellBatch]:
    delimiter = options.delimiter
    skipped = options.skip_lines
    for header in lines:
        if declared := _EXCEL_DELIMITER_LINE.fullmatch(header):
            delimiter = delimiter or declared[1]
        elif header.strip().strip(_CANDIDATES + '" '):
            break
        skipped += 1
    else:
        raise VeilbenchError("It is empty: a table needs at least a header line.")
    delimiter = delimiter or header_delimiter(header, DELIMITERS[format])
    rows = _rows(chain([header], lines), delimiter, options.quotes, skipped, origin)
    names = next(rows)
    for group in grouped(rows, lambda row: sum(map(len, row))):
        if len(names) > 1 and not any(names[1:]) and group and all(group[0]):
            raise VeilbenchError(
                f"Line {skipped + 1} names only the first of {len(names)} columns. Name the others "
                "or, if it is a title, pass --skip-lines with the number of lines above the header."
            )
        yield CellBatch(format, names, group)


def _rows(
    lines: Iterator[str], delimiter: str, quotes: bool | None, skipped: int, origin: str
) -> Iterator[list[str]]:
    """The header, then every row that is not blank."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    # Many programs write TSV with no quoting at all, so there a quote may be only a quote.
    doubtful_quotes = quotes is None and delimiter == "\t"
    raw: list[str] = []
    quoted_lines: dict[bool, int] = {}
    reader = csv.reader(
        _noting(lines, raw) if doubtful_quotes else lines,
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if quotes is False else csv.QUOTE_MINIMAL,
        strict=True,
    )
    last_line = blank = 0
    try:
        header = next(reader)
        yield header
        width, last_line = len(header), reader.line_num
        repeated_headers = (header, ["\ufeff" + header[0], *header[1:]]) if width > 1 else ()
        raw.clear()
        for row in reader:
            line, last_line = skipped + last_line + 1, reader.line_num
            if not any(map(str.strip, row)) and (width > 1 or not row):
                blank += 1
                continue
            if len(row) != width:
                raise _ragged(line, len(row), width, skipped + 1)
            if row in repeated_headers:
                raise VeilbenchError(
                    f"Line {line} repeats the header, as when files are joined. Remove it, or "
                    "give the folder that holds those files."
                )
            if doubtful_quotes and skipped + last_line > line and _reads_as_rows(row):
                raise VeilbenchError(
                    f"Lines {line} to {skipped + last_line} are one row if quotes enclose cells, "
                    "and several if they are plain text. Pass --quotes or --no-quotes."
                )
            if doubtful_quotes:
                _require_one_use_of_quotes("".join(raw), line, quoted_lines)
                raw.clear()
            yield row
    except csv.Error as error:
        raise VeilbenchError(
            f"The row on line {skipped + last_line + 1} has a quote that is not closed, or text "
            f'after a closing quote ({error}). Inside a quoted cell, write a quote as "". '
            "If quotes are plain text in this file, pass --no-quotes."
        ) from None
    if blank:
        log.warning("%s: skipped %d blank row(s).", origin, blank)


def _noting(lines: Iterator[str], seen: list[str]) -> Iterator[str]:
    for line in lines:
        if '"' in line:
            seen.append(line)
        yield line


def _require_one_use_of_quotes(raw_row: str, line: int, first_lines: dict[bool, int]) -> None:
    """A writer that leaves one quote bare has enclosed no cell, so we would strip real quotes."""
    if raw_row:
        first_lines.setdefault(bool(_ENCLOSING_QUOTE.search(raw_row)), line)
    if len(first_lines) > 1:
        raise VeilbenchError(
            f"Quotes are plain text on line {first_lines[False]}, but may enclose a cell on line "
            f"{first_lines[True]}. Pass --no-quotes to keep them all, or --quotes."
        )


def _reads_as_rows(row: list[str]) -> bool:
    lines = "\t".join(row).split("\n")
    return len(row) > 1 and all(line.count("\t") == len(row) - 1 for line in lines if line.strip())


def _ragged(line: int, cells: int, width: int, header_line: int) -> VeilbenchError:
    return VeilbenchError(
        f"Line {line} has {cells} cell(s), but the header on line {header_line} has {width}. "
        "Give every row all its cells, and quote any that holds the delimiter or a line break. "
        "If a title stands above the header, pass --skip-lines; for another separator, "
        "--delimiter; for one text on each line, --format lines."
    )
