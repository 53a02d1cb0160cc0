"""JSON Lines: one object on each line."""

import json
from collections.abc import Iterable, Iterator

from veilbench.errors import VeilbenchError
from veilbench.files.batch import Batch, Rows
from veilbench.files.formats.base import Format, Header, Source
from veilbench.files.formats.decoding import read_lines
from veilbench.files.json_batch import Record, json_batches


class JsonLines(Format):
    fixed_columns = False

    def read(self, source: Source) -> Iterator[Batch]:
        return json_batches(line_records(read_lines(source), source.options.skip_lines), "jsonl")

    def encode(self, rows: Rows, header: Header) -> bytes:
        # Half an emoji, as a cut tweet has, goes back to being a JSON escape.
        return "\n".join([*rows.json_objects(), ""]).encode(errors="backslashreplace")


def line_records(lines: Iterable[str], skipped: int) -> Iterator[Record]:
    for number, line in enumerate(lines, skipped + 1):
        # Files joined with `cat` keep a byte-order mark at each seam.
        if not (line := line.removeprefix("\ufeff").strip()):
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise _refusal(number, f"valid JSON ({getattr(error, 'msg', error)})") from None
        if not isinstance(record, dict):
            raise _refusal(number, "a JSON object")
        yield line, record


def _refusal(number: int, expected: str) -> VeilbenchError:
    return VeilbenchError(
        f"Line {number} is not {expected}. JSON Lines holds one whole object on each line. For "
        "one array of objects, pass --format json; `jq .KEY` takes an array out of an object."
    )


FORMAT = JsonLines()
