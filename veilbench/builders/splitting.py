"""Splits that keep repeated texts on one side."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Protocol, TypeVar

from veilbench.text.normal_forms import normalised
from veilbench.text.randomness import keyed_rank


class _Labelled(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def label(self) -> int: ...


Row = TypeVar("Row", bound=_Labelled)


def fingerprint(text: str) -> str:
    """Equal for texts that differ only in case, spacing or Unicode composition."""
    return " ".join(normalised(text).lower().split())


def hold_out(rows: Sequence[Row], quotas: Mapping[int, int], scope: str) -> dict[str, list[Row]]:
    """`train` and `test`, which gets up to `quotas[label]` rows of a label. Repeats stay together.

    The build's seed plays no part, so that no release trains on another release's test rows.
    """
    groups: dict[str, list[int]] = {}
    for position, row in enumerate(rows):
        groups.setdefault(fingerprint(row.text), []).append(position)
    room = Counter(quotas)
    held: set[int] = set()
    for text in sorted(groups, key=lambda text: keyed_rank(0, scope, text)):
        needed = Counter(rows[position].label for position in groups[text])
        if needed <= room:
            room -= needed
            held.update(groups[text])
            if not room:
                break
    return {
        "train": [row for position, row in enumerate(rows) if position not in held],
        "test": [row for position, row in enumerate(rows) if position in held],
    }


def split_by_hash(text: str) -> str:
    """For a source with no split of its own: `validation` if the text's SHA-256 is even."""
    return "test" if hashlib.sha256(text.encode()).digest()[-1] % 2 else "validation"
