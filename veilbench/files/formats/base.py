"""What a file format has to provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from veilbench.files.batch import Batch, Rows
from veilbench.files.options import ReadOptions

if TYPE_CHECKING:
    import pyarrow as pa


class Source(NamedTuple):
    name: str
    path: Path | None
    """None is standard input."""
    options: ReadOptions


@dataclass(frozen=True)
class Header:
    """What all the rows of one output file have in common."""

    names: list[str]
    text_column: str = ""
    """The one column that plain lines hold."""
    schema: "pa.Schema | None" = None
    """The types of the input's columns, for a typed format."""
    guarded: bool = False


class Format(ABC):
    binary = False
    """It is neither compressed, read from a pipe nor shown on a screen."""
    fixed_columns = True
    """Every row has the same columns, so they must be known before the first is written."""
    typed = False
    """So must their types."""
    max_rows: int | None = None
    options: tuple[str, ...] = ()
    """Which of `delimiter`, `quotes` and `sheet` apply."""

    @abstractmethod
    def read(self, source: Source) -> Iterator[Batch]:
        """At least one batch, even of a file with no rows."""

    def row_count(self, path: Path) -> int | None:
        """The number of rows, where that is known without reading them."""
        return None

    @abstractmethod
    def encode(self, rows: Rows, header: Header) -> bytes:
        """One chunk of output. Workers run this, so it should leave little to `write`."""

    def write(self, file: BinaryIO, chunks: Iterable[bytes], header: Header, scratch: Path) -> None:
        """Join the chunks into a file. Temporary files belong in the folder `scratch`."""
        for chunk in chunks:
            file.write(chunk)
