"""JSON: one array of objects."""

import json
import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from veilbench.errors import VeilbenchError
from veilbench.files.batch import Batch
from veilbench.files.formats.base import Header, Source
from veilbench.files.formats.decoding import read_lines
from veilbench.files.formats.jsonl import JsonLines, line_records
from veilbench.files.json_batch import Record, json_batches

MAX_SIZE = 256 << 20
_OPENING = re.compile(r"\s*\[\s*")
_SOLID = re.compile(r"\S")
_decode = json.JSONDecoder().raw_decode


class Json(JsonLines):
    def read(self, source: Source) -> Iterator[Batch]:
        lines, skipped = read_lines(source, split_long=True), source.options.skip_lines
        while (first := next(lines, "")).isspace():
            skipped += 1
        lines = chain([first], lines)
        if not (opening := _OPENING.match(first)):
            # Spark and `datasets` give JSON Lines this suffix, and no such line starts with [.
            return json_batches(line_records(lines, skipped), "jsonl")
        _check_size(source.path.stat().st_size if source.path else 0)
        whole = StringIO(newline="")
        for line in chain(["\n" * skipped], lines):
            _check_size(whole.tell() + whole.write(line))
        return json_batches(_array_records(whole.getvalue(), skipped + opening.end()), "json")

    def write(self, file: BinaryIO, chunks: Iterable[bytes], header: Header, scratch: Path) -> None:
        file.write(b"[")
        for index, chunk in enumerate(filter(None, chunks)):
            file.write((b",\n" if index else b"\n") + chunk[:-1].replace(b"\n", b",\n"))
        file.write(b"\n]\n")


def _check_size(size: int) -> None:
    if size > MAX_SIZE:
        raise VeilbenchError(
            f"A JSON array is read whole, and this one is over the limit of {MAX_SIZE >> 20} MB. "
            "JSON Lines has no limit: `jq -c '.[]'` converts to it."
        )


def _array_records(text: str, start: int) -> Iterator[Record]:
    """Decoded one at a time, so that each object's own spelling can be kept."""
    try:
        start = _skip_space(text, start)
        while not text.startswith("]", start):
            record, end = _decode(text, start)
            if not isinstance(record, dict):
                raise json.JSONDecodeError("Expecting an object", text, start)
            # JSON has raw line breaks only between values.
            yield " ".join(map(str.strip, re.split(r"[\r\n]+", text[start:end]))), record
            start = _skip_space(text, end)
            if text.startswith(",", start):
                start = _skip_space(text, start + 1)
            elif not text.startswith("]", start):
                raise json.JSONDecodeError("Expecting ',' or ']'", text, start)
        if text[start + 1 :].strip():
            raise json.JSONDecodeError("Extra data", text, start + 1)
    except (ValueError, RecursionError) as error:
        raise VeilbenchError(
            f'It is not one JSON array of objects, such as [{{"text": "..."}}]. {error}.'
        ) from None


def _skip_space(text: str, start: int) -> int:
    return found.start() if (found := _SOLID.search(text, start)) else len(text)


FORMAT = Json()
