"""The text of a file or of standard input."""

import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from veilbench.errors import VeilbenchError
from veilbench.files.formats.base import Source
from veilbench.files.formats.registry import COMPRESSED

MAX_LINE = 1 << 25
_REMEDY = "Name its encoding: --encoding cp949 for Korean Windows, cp1252 for Western Windows."


def _open(path: Path | None) -> io.BufferedReader:
    if path is None:
        return open(sys.stdin.fileno(), "rb", closefd=False)
    if path.suffix not in COMPRESSED:
        return path.open("rb")
    import pyarrow as pa

    return io.BufferedReader(pa.input_stream(path))


def read_lines(source: Source, *, split_long: bool = False, remedy: str = _REMEDY) -> Iterator[str]:
    """With their endings, and without those that `skip_lines` leaves out."""
    encoding, skipped, number = source.options.encoding, source.options.skip_lines, 0
    try:
        with _open(source.path) as raw:
            if encoding == "utf-8":
                # Tells UTF-16 and UTF-32 by their first bytes, in any kind of text.
                encoding = json.detect_encoding(raw.peek(4)).removesuffix("-sig")
            file = io.TextIOWrapper(raw, encoding, newline="")
            while line := file.readline(MAX_LINE):
                number += 1
                if len(line) == MAX_LINE and not split_long:
                    raise VeilbenchError(
                        f"Line {number} is longer than 32 MB, and a text may hold 1 MB. "
                        "Split or remove it."
                    )
                if number > skipped:
                    yield line.removeprefix("\ufeff") if number == 1 else line
    except OSError as error:
        raise VeilbenchError(f"It cannot be read: {error.strerror or error}.") from None
    except LookupError:
        raise VeilbenchError(
            f"Unknown encoding {encoding!r}. Common ones are utf-8, cp949 and cp1252."
        ) from None
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            number += error.object[: error.start].count(b"\n")
        raise VeilbenchError(f"Line {number + 1} is not {encoding} text. {remedy}") from None
