"""Labelled texts to train or test on."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from veilbench.text.randomness import keyed_rank

_FOLD = " without fold "


class Labelled(NamedTuple):
    name: str
    ids: Sequence[str | int]
    texts: Sequence[str]
    labels: Sequence[int]
    groups: Sequence[str | int]
    """Rows of one group come from one source, and are resampled together."""

    def take(self, positions: Iterable[int], name: str | None = None) -> "Labelled":
        chosen = list(positions)
        columns: list[Any] = [[column[row] for row in chosen] for column in self[1:]]
        return Labelled(name or self.name, *columns)

    def without_fold(self, folds: Sequence[int], fold: int) -> "Labelled":
        """The rows that `folds` puts in any other fold."""
        others = (row for row, own in enumerate(folds) if own != fold)
        return self.take(others, f"{self.name}{_FOLD}{fold + 1}")

    @property
    def set_name(self) -> str:
        """The same for every fold of a set."""
        return self.name.partition(_FOLD)[0]

    def at_most(self, rows: int | None) -> "Labelled":
        """A fixed random choice of rows, group by group."""
        if rows is None or rows >= len(self.ids):
            return self
        ranks = [keyed_rank(0, "eval/at_most", str(group)) for group in self.groups]
        return self.take(sorted(sorted(range(len(ranks)), key=ranks.__getitem__)[:rows]))

    def followed_by(self, other: "Labelled") -> "Labelled":
        columns: list[Any] = [[*a, *b] for a, b in zip(self[1:], other[1:], strict=True)]
        return Labelled(f"{self.name} + {other.name}", *columns)


def labelled(name: str, dataset: Any) -> Labelled:
    """The `text` and `label` of a released split."""
    groups = "pair_id" if "pair_id" in dataset.column_names else "id"
    table = dataset.with_format("arrow")[:]
    return Labelled(
        name, *(table[column].to_pylist() for column in ("id", "text", "label", groups))
    )
