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
    score: float | None
    """None when the search was against the pipeline, where the model saw only the restored text."""
    restored_score: float | None

    @property
    def evaded(self) -> str:
        return "restorer and model" if self.score is None else "model"

    @property
    def swing(self) -> float:
        score = self.restored_score if self.score is None else self.score
        return abs((score or 0) - self.clean_score)


def worst(examples: Iterable[Example], per_recipe: int = _SHOWN_PER_RECIPE) -> list[Example]:
    """Each text once and each recipe a few times, with the fewest edits where swings are alike."""
    chosen: dict[str, Example] = {}
    used: Counter[str] = Counter()
    for example in sorted(examples, key=lambda e: (-round(e.swing, 2), len(e.disguised.edits))):
        if example.original not in chosen and used[example.condition.recipe] < per_recipe:
            chosen[example.original] = example
            used[example.condition.recipe] += 1
    return list(chosen.values())[:SHOWN]
