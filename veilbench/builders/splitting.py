"""Stratified splits that keep repeated texts on one side."""

from collections import Counter
from collections.abc import Mapping, Sequence

from veilbench.text.normal_forms import normalised
from veilbench.text.randomness import keyed_rank


def fingerprint(text: str) -> str:
    """Equal for texts that differ only in case, spacing or Unicode composition."""
    return " ".join(normalised(text).lower().split())


def hold_out(
    texts: Sequence[str], labels: Sequence[int], quotas: Mapping[int, int], scope: str
) -> set[int]:
    """Positions of up to `quotas[label]` rows of each label; repeats are held out all or none.

    The build's seed plays no part, so that no release trains on another release's test rows.
    """
    groups: dict[str, list[int]] = {}
    for position, text in enumerate(texts):
        groups.setdefault(fingerprint(text), []).append(position)
    room = Counter(quotas)
    held: set[int] = set()
    for text in sorted(groups, key=lambda text: keyed_rank(0, scope, text)):
        needed = Counter(labels[position] for position in groups[text])
        if needed <= room:
            room -= needed
            held.update(groups[text])
            if not room:
                break
    return held
