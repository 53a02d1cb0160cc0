"""Run a Korean recipe: draw a level or a rule, and apply it."""

from bisect import bisect
from collections.abc import Sequence
from typing import Any

from veilbench.obfuscation.korean.combine import obfuscate_text
from veilbench.obfuscation.korean.rules import LEVELS, RULES
from veilbench.text.edits import EditedText
from veilbench.text.randomness import Draw, cumulative_odds

_CHOICES: dict[str, dict[str, Any]] = {
    **{f"ko/{level}": {"count": count} for level, count in LEVELS.items()},
    **{f"ko/{rule.name}": {"rule": rule.number} for rule in RULES},
}


class KoreanDisguiser:
    def __init__(
        self,
        policies: Sequence[Sequence[tuple[str, float]]],
        rate: float | None,
        words: Sequence[str] | None,
    ) -> None:
        self._policies = [
            (
                cumulative_odds([weight for _, weight in policy]),
                [{**_CHOICES[name], "rate": rate, "words": words} for name, _ in policy],
            )
            for policy in policies
        ]

    def disguise(self, text: str, draw: Draw) -> EditedText:
        bounds, choices = self._policies[draw() % len(self._policies)]
        return obfuscate_text(text, draw, **choices[bisect(bounds, draw())])
