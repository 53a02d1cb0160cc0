"""The lines of a text file or of standard input, with their endings."""

import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

from veilbench.errors import VeilbenchError
from veilbench.files.formats.registry import COMPRESSED

MAX_LINE = 1 << 25


def _open(path: Path | None) -> BinaryIO:
    if path is None:
        return open(sys.stdin.fileno(), "rb", closefd=False)
    if path.suffix not in COMPRESSED:
        return path.open("rb")
    import pyarrow as pa

    return cast(BinaryIO, pa.input_stream(path))


def read_lines(path: Path | None, encoding: str) -> Iterator[str]:
    number = 0
    try:
        with _open(path) as raw, io.TextIOWrapper(raw, encoding, newline="") as file:
            while line := file.readline(MAX_LINE):
                number += 1
                if len(line) == MAX_LINE:
                    raise VeilbenchError(
                        f"Line {number} is longer than 32 MB, and a text may hold 1 MB. "
                        "Split or remove it."
                    )
                if number == 1 and line.count("\0") > len(line) // 4:
                    raise _not_in(encoding, "Line 1 is full of zero bytes, so it")
                yield line.removeprefix("\ufeff") if number == 1 else line
    except OSError as error:
        raise VeilbenchError(f"It cannot be read: {error.strerror or error}.") from None
    except LookupError:
        raise VeilbenchError(
            f"Unknown encoding {encoding!r}. Common ones are utf-8, utf-16, cp949 and cp1252."
        ) from None
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            number += error.object[: error.start].count(b"\n")
        raise _not_in(encoding, f"Line {number + 1}") from None


def _not_in(encoding: str, subject: str) -> VeilbenchError:
    return VeilbenchError(
        f"{subject} is not {encoding} text. Name the file's encoding: --encoding cp949 for Korean "
        'Windows, cp1252 for Western Windows, utf-16 for "Unicode text".'
    )
