"""A folder of results: cells.csv, and results.json, which says what each table was run on."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from veilbench.atomic import write_text
from veilbench.errors import VeilbenchError
from veilbench.results.cells import CELLS_FILE, Cell, read_cells, write_cells
from veilbench.storage.manifest import Manifest

FORMAT = 2
RECORD_FILE = "results.json"
REFERENCE = Path(__file__).parent / "reference"
"""The results that ship with veilbench."""


class TableRecord(BaseModel):
    title: str
    corpus: str | None
    data_version: str | None
    sample: bool
    content_hashes: dict[str, str]
    """`config/split` -> its hash in the manifest, for each split that the table read."""
    annotated: str | None
    """A hash of the user's own rows, if the table read them."""
    commands: list[str]

    def describes(self, manifest: Manifest) -> bool:
        """Whether the table was measured on the very rows of this release."""
        return (
            self.corpus == manifest.corpus
            and self.content_hashes.items() <= manifest.content_hashes().items()
        )


class _RecordFile(BaseModel):
    format: int = FORMAT
    tables: dict[str, TableRecord]


class Results(NamedTuple):
    tables: dict[str, TableRecord]
    cells: list[Cell]

    def of(self, table: str) -> list[Cell]:
        return [cell for cell in self.cells if cell.table == table]

    def with_table(self, name: str, record: TableRecord, cells: list[Cell]) -> "Results":
        others = [cell for cell in self.cells if cell.table != name]
        return Results(self.tables | {name: record}, others + cells)

    def in_order(self, names: Iterable[str]) -> "Results":
        """Tables that `names` lacks go last."""
        order = [name for name in dict.fromkeys([*names, *self.tables]) if name in self.tables]
        cells = [cell for name in order for cell in self.of(name)]
        return Results({name: self.tables[name] for name in order}, cells)


def merge_cells(earlier: list[Cell], later: list[Cell]) -> list[Cell]:
    """Later figures replace earlier ones, but `not run` never replaces a figure."""
    merged = {cell.key: cell for cell in later}
    for cell in earlier:
        if _effort(cell) > _effort(merged.get(cell.key, Cell())):
            merged[cell.key] = cell
    return list(merged.values())


def _effort(cell: Cell) -> int:
    """2 for a figure, 1 for a system that failed or went stale, 0 for one that was not tried."""
    return 2 if cell.value is not None else int(bool(cell.model or cell.restorer))


def read_results(folder: Path) -> Results:
    """What `veilbench eval` has written to `folder`; no tables if it has not run there."""
    path = folder / RECORD_FILE
    if not path.is_file():
        return Results({}, [])
    try:
        fields = json.loads(path.read_bytes())
        if isinstance(fields, dict) and fields.get("format", FORMAT) not in range(1, FORMAT + 1):
            raise VeilbenchError(
                f"{path} has format {fields['format']}, and this veilbench reads format {FORMAT}. "
                "Install a later veilbench."
            )
        record = _RecordFile.model_validate(fields)
    except (ValidationError, json.JSONDecodeError, UnicodeDecodeError) as error:
        raise VeilbenchError(
            f"{path} was not written by `veilbench eval`. Choose another folder."
        ) from error
    cells = read_cells(folder / CELLS_FILE) if (folder / CELLS_FILE).is_file() else []
    return Results(record.tables, list(map(_from_format_1, cells)) if record.format == 1 else cells)


def _from_format_1(cell: Cell) -> Cell:
    """Format 1 did not record restorers, but only veilbench 1.0.0 wrote it, under fixed names."""
    if cell.value is None or cell.restorer:
        return cell
    if cell.row.endswith(", restored"):
        return cell._replace(restorer=f"{'ko' if cell.table.startswith('kotox') else 'en'}@1.0.0")
    for method in "en", "ko", "homoglyph":
        if cell.row == method or f"veilbench {method}" in (cell.row, cell.column):
            return cell._replace(restorer=f"{method}@1.0.0")
    return cell


def write_results(folder: Path, results: Results) -> None:
    write_cells(folder / CELLS_FILE, results.cells)
    record = _RecordFile(tables=results.tables)
    write_text(folder / RECORD_FILE, record.model_dump_json(indent=2) + "\n")
