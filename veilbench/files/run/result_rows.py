"""A batch with the new columns beside it, ready for any format to write."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from veilbench.files.batch import Batch, Rows, to_json
from veilbench.text.edits import Edit

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass
class ResultRows(Rows):
    """Each row of `batch` stands `variants` times, with each of its variants in turn."""

    batch: Batch
    added: list[str]
    variants: int
    texts: list[str | None]
    edits: list[tuple[Edit, ...]]
    confidences: list[Sequence[float | None]] | None
    languages: list[str | None] | None

    def values(self, name: str) -> list[Any]:
        return self.texts if name == self.added[0] else self._repeated(self.batch.values(name))

    def cells(self, names: list[str]) -> Sequence[Sequence[str]]:
        return self._beside(self.batch.cells(names[: -len(self.added)]))

    def typed_cells(self, names: list[str]) -> Sequence[Sequence[Any]]:
        return self._beside(self.batch.typed_cells(names[: -len(self.added)]))

    def json_objects(self) -> list[str]:
        objects = []
        new = zip(self.texts, *self._lists(), *self._labels(), *self._numbers(), strict=True)
        for line, values in zip(self._repeated(self.batch.json_objects()), new, strict=True):
            opening = line[:-1].rstrip()
            members = to_json(dict(zip(self.added, values, strict=True)))[1:]
            objects.append(f"{opening}{'' if opening == '{' else ', '}{members}")
        return objects

    def table(self, schema: "pa.Schema | None" = None) -> "pa.Table":
        import pyarrow as pa

        from veilbench.text.arrow import confidences_array, edits_array, integers_array, texts_array

        table = self.batch.table(schema)
        if self.variants > 1:
            # Slices work on every type, which `take` does not.
            rows = self._repeated([table[row : row + 1] for row in range(len(table))])
            table = pa.concat_tables([table[:0], *rows]).combine_chunks()
        columns = [texts_array(self.texts), edits_array(self.edits)]
        if self.confidences is not None:
            columns.append(confidences_array(self.confidences))
        columns += map(texts_array, self._labels())
        columns += map(integers_array, self._numbers())
        for name, column in zip(self.added, columns, strict=True):
            table = table.append_column(name, column)
        return table

    def _beside(self, rows: Sequence[Sequence[Any]]) -> list[list[Any]]:
        lists = ([to_json(cell) if cell else "[]" for cell in column] for column in self._lists())
        new = zip(self.texts, *lists, *self._labels(), *self._numbers(), strict=True)
        return [[*row, *cells] for row, cells in zip(self._repeated(rows), new, strict=True)]

    def _lists(self) -> Iterator[Sequence[Any]]:
        yield [
            [{"start": a, "end": b, "text": text, "rules": rules} for a, b, text, rules in edits]
            for edits in self.edits
        ]
        if self.confidences is not None:
            yield self.confidences

    def _labels(self) -> list[list[str | None]]:
        """The column of languages, if there is one."""
        return [] if self.languages is None else [self.languages]

    def _numbers(self) -> list[list[int]]:
        """The column of variant numbers, if there is one."""
        return [list(range(self.variants)) * len(self.batch)] if self.variants > 1 else []

    def _repeated(self, rows: Any) -> Any:
        return rows if self.variants == 1 else [row for row in rows for _ in range(self.variants)]
