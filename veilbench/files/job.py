"""Add a transformed text column to one batch: the unit of work that every worker runs."""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from veilbench import __version__
from veilbench.errors import VeilbenchError
from veilbench.files.batch import Batch
from veilbench.files.columns import listed, matching_columns
from veilbench.files.rendering import Layout, render
from veilbench.files.texts import keys_in, texts_in
from veilbench.files.transforms import Transform
from veilbench.text.edits import EditedText


class Counts(NamedTuple):
    rows: int = 0
    changed: int = 0

    def plus(self, other: "Counts") -> "Counts":
        return Counts(self.rows + other.rows, self.changed + other.changed)


class Piece(NamedTuple):
    data: bytes
    counts: Counts


@dataclass(frozen=True)
class Job:
    transform: Transform
    output_column: str
    column: str | None = None
    id_column: str | None = None
    variants: int = 1
    version: str = __version__

    @property
    def added(self) -> list[str]:
        endings = ["", "_edits", "_variant"] if self.variants > 1 else ["", "_edits"]
        return [self.output_column + ending for ending in endings]

    def refuse_taken(self, names: list[str]) -> None:
        if taken := [other for name in self.added for other in matching_columns(names, name)]:
            raise VeilbenchError(
                f"The column name {listed(taken)} is already taken. "
                "Choose another with --output-column."
            )

    def run(self, batch: Batch, first_row: int, layout: Layout) -> Piece:
        """`column` and `id_column` must by now be spelled as the batch spells them."""
        if self.version != __version__:
            raise VeilbenchError(
                f"A worker has veilbench {__version__}, not {self.version}, so its rows could "
                "differ. Install the same version on every worker."
            )
        self.refuse_taken(batch.names)
        texts = texts_in(batch, self.column or "", first_row)
        keys = None if self.id_column is None else keys_in(batch, self.id_column, first_row)
        present = [text or "" for text in texts]
        draws = [self.transform(present, keys, variant) for variant in range(self.variants)]
        results: list[EditedText | None] = list(chain.from_iterable(zip(*draws, strict=True)))
        if None in texts:
            results = [
                None if texts[index // self.variants] is None else result
                for index, result in enumerate(results)
            ]
        changed = sum([1 for result in results if result and result.edits])
        return Piece(render(batch, results, layout), Counts(len(results), changed))
