"""Labelled texts to train or test on."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from veilbench.text.randomness import keyed_rank

RESTORED, RESTORED_BY = ", restored", ", restored by "
_FOLD = " without fold "


class Labelled(NamedTuple):
    name: str
    ids: Sequence[str | int]
    texts: Sequence[str]
    labels: Sequence[int]
    groups: Sequence[str | int]
    """Rows of one group come from one source, and are resampled together."""
    fields: Mapping[str, Any] = {}
    """For each cell that is measured on these rows: what restored or disguised them."""

    @property
    def columns(self) -> tuple[Sequence[Any], ...]:
        return self.ids, self.texts, self.labels, self.groups

    def rewritten(self, name: str, texts: Sequence[str], fields: Mapping[str, Any]) -> "Labelled":
        return self._replace(name=name, texts=texts, fields={**self.fields, **fields})

    def take(self, positions: Iterable[int], name: str | None = None) -> "Labelled":
        chosen = list(positions)
        columns: list[Any] = [[column[row] for row in chosen] for column in self.columns]
        return Labelled._make([name or self.name, *columns, self.fields])

    def without_fold(self, folds: Sequence[int], fold: int) -> "Labelled":
        """The rows that `folds` puts in any other fold."""
        others = (row for row, own in enumerate(folds) if own != fold)
        return self.take(others, f"{self.name}{_FOLD}{fold + 1}")

    @property
    def set_name(self) -> str:
        """The name without its fold, as `--trained-on` takes it."""
        return self.name.partition(_FOLD)[0]

    def at_most(self, rows: int | None) -> "Labelled":
        """A fixed random choice of rows, in which a group's rows stay together."""
        if rows is None or rows >= len(self.ids):
            return self
        ranks = [keyed_rank(0, "eval/at_most", str(group)) for group in self.groups]
        return self.take(sorted(sorted(range(len(ranks)), key=ranks.__getitem__)[:rows]))

    def followed_by(self, other: "Labelled") -> "Labelled":
        pairs = zip(self.columns, other.columns, strict=True)
        columns: list[Any] = [[*a, *b] for a, b in pairs]
        return Labelled(f"{self.name} + {other.name}", *columns)


def labelled(name: str, dataset: Any, groups: str | None = None) -> Labelled:
    """The `text` and `label` of a released split. `groups` names the column to resample by."""
    groups = groups or ("pair_id" if "pair_id" in dataset.column_names else "id")
    table = dataset.with_format("arrow")[:]
    return Labelled(
        name, *(table[column].to_pylist() for column in ("id", "text", "label", groups))
    )
