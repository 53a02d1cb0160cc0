"""Consecutive rows of one file, held as they were read so that they can be written unchanged."""

import base64
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from veilbench.errors import VeilbenchError, listed
from veilbench.files.column_names import find_column, require_distinct

if TYPE_CHECKING:
    import pyarrow as pa

T = TypeVar("T")

BATCH_ROWS = 4096
BATCH_CHARACTERS = 1 << 20


def _plain(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=_plain).encode


def to_cell(value: object) -> str:
    if value is None:
        return ""
    return to_json(value) if isinstance(value, bool | list | dict) else _plain(value)


class Rows(ABC):
    """Rows in each of the shapes that a format may write them in."""

    @abstractmethod
    def values(self, name: str) -> list[Any]: ...

    @abstractmethod
    def cells(self, names: list[str]) -> Sequence[Sequence[str]]:
        """Each row as the cells of a CSV file whose header is `names`."""

    def typed_cells(self, names: list[str]) -> Sequence[Sequence[Any]]:
        """The same, but numbers stay numbers."""
        return self.cells(names)

    @abstractmethod
    def json_objects(self) -> list[str]: ...

    @abstractmethod
    def table(self, schema: "pa.Schema | None" = None) -> "pa.Table": ...


@dataclass
class Batch(Rows):
    format: str
    names: list[str]

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def part(self, start: int, stop: int) -> "Batch": ...

    def json_values(self, name: str) -> list[Any]:
        return self.values(name)

    def json_objects(self) -> list[str]:
        require_distinct(self.names)
        rows = zip(*map(self.json_values, self.names), strict=True)
        return [to_json(dict(zip(self.names, row, strict=True))) for row in rows]

    def label_names(self, name: str) -> list[str] | None:
        """What the numbers in a column stand for, where the file says so."""
        return None

    def find(self, wanted: str | None, **choice: Any) -> str:
        return find_column(self.names, wanted, **choice)

    def absent(self, name: str) -> int:
        """The number of rows that lack the column altogether."""
        return 0

    def require_columns(self, names: list[str]) -> None:
        if sorted(names) != sorted(self.names):
            raise VeilbenchError(
                f"Its columns ({listed(self.names)}) are not those of the files before it "
                f"({listed(names)}). Write to a folder or to JSON Lines."
            )


@dataclass
class CellBatch(Batch):
    """Rows of a CSV, TSV, Excel or plain file. Every cell is a string and is never interpreted."""

    rows: list[list[str]]

    def __len__(self) -> int:
        return len(self.rows)

    def part(self, start: int, stop: int) -> Batch:
        return replace(self, rows=self.rows[start:stop])

    def values(self, name: str) -> list[str]:
        index = self.names.index(name)
        return [row[index] for row in self.rows]

    def cells(self, names: list[str]) -> Sequence[Sequence[str]]:
        if names == self.names:
            return self.rows
        self.require_columns(names)
        require_distinct(names)
        return list(zip(*map(self.values, names), strict=True))

    def table(self, schema: "pa.Schema | None" = None) -> "pa.Table":
        import pyarrow as pa

        from veilbench.text.arrow import texts_array

        names = self.names if schema is None else schema.names
        self.require_columns(names)
        require_distinct(names)
        return pa.Table.from_arrays([texts_array(self.values(name)) for name in names], names)

    def find(self, wanted: str | None, **choice: Any) -> str:
        try:
            return super().find(wanted, **choice)
        except VeilbenchError as error:
            hint = (
                "It was read as plain lines; for columns, pass --format csv, tsv or json."
                if self.format == "lines"
                else "If that is not the header, see --skip-lines, --delimiter and --format."
            )
            raise type(error)(f"{error} {hint}") from None


def grouped(rows: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """Groups small enough to keep memory flat. A file with no rows gives one empty group."""
    group: list[T] = []
    characters = 0
    for row in rows:
        if len(group) == BATCH_ROWS or characters >= BATCH_CHARACTERS:
            yield group
            group, characters = [], 0
        group.append(row)
        characters += size(row)
    yield group
