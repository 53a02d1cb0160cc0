"""The rows on which a disguise turned the model's right answer furthest to the wrong one."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from veilbench.auditing.plan import Condition
from veilbench.text.edits import EditedText

SHOWN = 20
_SHOWN_PER_RECIPE = 3


class Example(NamedTuple):
    row: int
    condition: Condition
    original: str
    disguised: EditedText
    restored: str | None
    clean_score: float
    score: float
    restored_score: float | None

    @property
    def swing(self) -> float:
        return abs(self.score - self.clean_score)


def worst(examples: Iterable[Example]) -> list[Example]:
    """Each text once and each recipe a few times, with the fewest edits where swings are alike."""
    chosen: dict[str, Example] = {}
    used: Counter[str] = Counter()
    for example in sorted(examples, key=lambda e: (-round(e.swing, 2), len(e.disguised.edits))):
        if example.original not in chosen and used[example.condition.recipe] < _SHOWN_PER_RECIPE:
            chosen[example.original] = example
            used[example.condition.recipe] += 1
    return list(chosen.values())[:SHOWN]
