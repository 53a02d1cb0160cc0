"""Add a transformed text column to one batch: the unit of work that every worker runs."""

from dataclasses import dataclass
from itertools import chain
from operator import add, attrgetter, itemgetter
from typing import NamedTuple, cast

from veilbench import __version__
from veilbench.errors import VeilbenchError, listed
from veilbench.files.batch import Batch
from veilbench.files.column_names import matching_columns
from veilbench.files.formats.base import Header
from veilbench.files.read.texts import keys_in, texts_in
from veilbench.files.run.result_rows import ResultRows
from veilbench.files.run.transforms import Transform
from veilbench.files.write.output import encode


class Counts(NamedTuple):
    rows: int = 0
    changed: int = 0
    unusable: int = 0
    absent: int = 0
    """Input rows that lack the column."""

    def plus(self, other: "Counts") -> "Counts":
        return Counts(*map(add, self, other))


class Chunk(NamedTuple):
    """The result of one task: a stretch of the output, encoded."""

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
    def scored(self) -> bool:
        return getattr(self.transform, "scored", False)

    @property
    def detects_language(self) -> bool:
        return getattr(self.transform, "detects_language", False)

    @property
    def added(self) -> list[str]:
        endings = {
            "": True,
            "_edits": True,
            "_confidences": self.scored,
            "_language": self.detects_language,
            "_variant": self.variants > 1,
        }
        return [self.output_column + ending for ending, wanted in endings.items() if wanted]

    def refuse_taken(self, names: list[str]) -> None:
        if taken := [other for name in self.added for other in matching_columns(names, name)]:
            raise VeilbenchError(
                f"The column name {listed(taken)} is already taken. "
                "Choose another with --output-column."
            )

    def run(self, batch: Batch, first_row: int, format: str, header: Header) -> Chunk:
        """`column` and `id_column` must by now be spelled as the batch spells them."""
        if self.version != __version__:
            raise VeilbenchError(
                f"A worker has veilbench {__version__}, not {self.version}, so its rows could "
                "differ. Install the same version on every worker."
            )
        self.refuse_taken(batch.names)
        texts = texts_in(batch, self.column or "", first_row)
        keys = None if self.id_column is None else keys_in(batch, self.id_column, first_row)
        has_nulls = None in texts
        present = [text or "" for text in texts] if has_nulls else cast(list[str], texts)
        draws = [self.transform(present, keys, variant) for variant in range(self.variants)]
        results = draws[0] if self.variants == 1 else list(chain(*zip(*draws, strict=True)))
        new_texts: list[str | None] = list(map(itemgetter(0), results))
        edits = list(map(itemgetter(1), results))
        if has_nulls:
            new_texts = [
                None if texts[index // self.variants] is None else text
                for index, text in enumerate(new_texts)
            ]
        unusable = sum(bool(getattr(r, "failure", 0)) for r in results) if "" in new_texts else 0
        absent = batch.absent(self.column or "") if has_nulls else 0
        counts = Counts(len(edits), len(edits) - edits.count(()), unusable, absent)
        confidences = list(map(attrgetter("confidences"), results)) if self.scored else None
        languages = list(map(attrgetter("language"), results)) if self.detects_language else None
        rows = ResultRows(
            batch, self.added, self.variants, new_texts, edits, confidences, languages
        )
        return Chunk(encode(rows, format, header), counts)
