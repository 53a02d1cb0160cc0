"""Write chunks to a file, which appears only when it is complete, or to standard output."""

import shutil
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from veilbench.atomic import scratch_folder
from veilbench.errors import VeilbenchError
from veilbench.files.batch import Rows
from veilbench.files.formats.base import Header
from veilbench.files.formats.registry import COMPRESSED, load_format


def refuse_overwriting(out: Path, inputs: Sequence[str | Path | None]) -> None:
    for given in filter(None, inputs):
        path = Path("/dev/stdin" if given == "-" else given)
        if path.is_dir() and out.resolve().is_relative_to(path.resolve()):
            raise VeilbenchError(
                f"{out} is inside the input folder {given}, so it would be read as input next "
                "time. Choose a place outside it."
            )
        if path.is_file() and out.exists() and out.samefile(path):
            raise VeilbenchError(f"Writing {out} would overwrite an input. Choose another name.")


def check_row_count(format: str, rows: int) -> None:
    limit = load_format(format).max_rows
    if limit is not None and rows > limit:
        raise VeilbenchError(
            f"The output is over the limit of {limit:,} rows for {format}. Write CSV or Parquet."
        )


def encode(rows: Rows, format: str, header: Header) -> bytes:
    try:
        return load_format(format).encode(rows, header)
    except UnicodeEncodeError as error:
        raise VeilbenchError(
            f"A row holds half a character ({error.object[error.start]!a}), which only JSON "
            "can store. Write to a .jsonl file."
        ) from None


def write_chunks(path: Path | None, format: str, header: Header, chunks: Iterable[bytes]) -> None:
    writer = load_format(format)
    with ExitStack() as outer:
        # A rename would replace a pipe or /dev/null itself, and a link in place of its target.
        final = path.resolve() if path and (path.is_file() or not path.exists()) else None
        if final:
            scratch = outer.enter_context(scratch_folder(final))
        else:
            scratch = Path(outer.enter_context(TemporaryDirectory()))
        written = scratch / "output" if final else path
        with ExitStack() as stack:
            file: BinaryIO = (
                stack.enter_context(written.open("wb")) if written else sys.stdout.buffer
            )
            if path and path.suffix in COMPRESSED and not writer.binary:
                import pyarrow as pa

                codec = pa.Codec.detect(str(path)).name
                file = stack.enter_context(pa.CompressedOutputStream(file, codec))
            writer.write(file, chunks, header, scratch)
            file.flush()
        if final and written:
            if final.exists():
                shutil.copymode(final, written)
            written.replace(final)
