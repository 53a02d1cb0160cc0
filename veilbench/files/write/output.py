"""Write rendered pieces to a file, atomically, or to standard output."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from veilbench.atomic import replacing_file
from veilbench.errors import VeilbenchError
from veilbench.files.formats.registry import COMPRESSED

_ROW_GROUP_BYTES = 32 << 20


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


def write_pieces(path: Path | None, format: str, pieces: Iterable[bytes]) -> None:
    with _opened(path, format) as file:
        if format == "parquet":
            _write_parquet(file, pieces)
        else:
            for piece in pieces:
                file.write(piece)


@contextmanager
def _opened(path: Path | None, format: str) -> Iterator[BinaryIO]:
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with ExitStack() as stack:
        # A rename would replace a link, a pipe or /dev/null itself.
        is_device = path.exists() and not path.is_file()
        written = path if is_device else stack.enter_context(replacing_file(path.resolve()))
        file: BinaryIO = stack.enter_context(written.open("wb"))
        if path.is_file():
            shutil.copymode(path, written)
        if path.suffix in COMPRESSED and format != "parquet":
            import pyarrow as pa

            codec = pa.Codec.detect(str(path)).name
            file = stack.enter_context(pa.CompressedOutputStream(file, codec))
        yield file


def _write_parquet(file: BinaryIO, pieces: Iterable[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with ExitStack() as stack:
        writer = None
        for group in _row_groups(pieces):
            table = pa.concat_tables(pa.ipc.open_stream(piece).read_all() for piece in group)
            try:
                writer = writer or stack.enter_context(pq.ParquetWriter(file, table.schema))
            except pa.ArrowNotImplementedError as error:
                raise VeilbenchError(
                    f"Parquet cannot hold one of the columns ({error}). Write JSON Lines."
                ) from None
            writer.write_table(table)
            del table


def _row_groups(pieces: Iterable[bytes]) -> Iterator[list[bytes]]:
    group: list[bytes] = []
    size = 0
    for piece in filter(None, pieces):
        if size >= _ROW_GROUP_BYTES:
            yield group
            group.clear()
            size = 0
        group.append(piece)
        size += len(piece)
    yield group
