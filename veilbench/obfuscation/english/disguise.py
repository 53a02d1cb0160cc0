"""Pick a text's targets and give each a technique."""

from bisect import bisect
from collections.abc import Sequence
from typing import Any

from veilbench.obfuscation.english import misspellings, unicode_disguises
from veilbench.obfuscation.english.abbreviations import abbreviate
from veilbench.obfuscation.english.targets import (
    WordList,
    default_targets,
    listed_targets,
    sampled_targets,
)
from veilbench.obfuscation.english.techniques import CHAINABLE, Technique, composite
from veilbench.obfuscation.english.words import outline
from veilbench.text.edits import FORMULA_STARTS, Edit, EditedText, apply_edits
from veilbench.text.normal_forms import normalised
from veilbench.text.randomness import Draw, cumulative_odds, odds

TECHNIQUES: dict[str, Technique | None] = {
    **CHAINABLE,
    "composite": None,  # It names its own steps, so `disguise` calls it apart.
    "homoglyph": unicode_disguises.use_homoglyphs,
    "zero_width": unicode_disguises.insert_zero_width,
    "font": unicode_disguises.use_font,
    "emoji": unicode_disguises.use_emoji,
    "dropped_vowels": misspellings.drop_vowels,
    "swapped_letters": misspellings.swap_letters,
    "mixed_case": misspellings.mix_case,
}
_REDRAWS = 20
# A NamedTuple's own constructor is Python code, and takes twice as long.
_new: Any = tuple.__new__


class EnglishDisguiser:
    """One recipe with its options, ready to run on many texts."""

    def __init__(
        self,
        policies: Sequence[Sequence[tuple[str, float]]],
        abbreviations: float,
        rate: float | None,
        words: WordList | None,
    ) -> None:
        self._policies = [
            (
                cumulative_odds([weight for _, weight in policy]),
                [(TECHNIQUES[name], (name,)) for name, _ in policy],
            )
            for policy in policies
        ]
        self._abbreviations = odds(abbreviations)
        self._rate = None if rate is None else odds(rate)
        self._words = words

    def disguise(self, text: str, draw: Draw) -> EditedText:
        bounds, choices = self._policies[draw() % len(self._policies)]
        flat = outline(text)
        if self._words is not None:
            targets = listed_targets(text, flat, self._words)
            if self._rate is not None:
                targets = [span for span in targets if draw() < self._rate]
        elif self._rate is not None:
            targets = sampled_targets(flat, draw, self._rate)
        else:
            targets = default_targets(text, flat)

        edits = []
        result = ""
        position = 0
        rules: tuple[str, ...]
        technique, rules = choices[0]
        has_accents = 126 in flat  # a tilde
        for start, end in targets:
            word = normalised(text[start:end]) if has_accents else text[start:end]
            if bounds:
                technique, rules = choices[bisect(bounds, draw())]
            if technique:
                new = technique(word, draw)
            else:
                new, rules = composite(word, draw)
            if not position and new.startswith(FORMULA_STARTS) and not text[:start].strip():
                new, rules = _without_formula(word, technique, rules, draw)
            if new != word:
                edits.append(_new(Edit, (start, end, new, rules)))
                result += text[position:start] + new
                position = end
        if self._abbreviations and (
            extra := abbreviate(text, flat, targets, draw, self._abbreviations)
        ):
            edits = sorted(edits + extra)
            return EditedText(apply_edits(text, edits), tuple(edits))
        return _new(EditedText, (result + text[position:], tuple(edits)))  # type: ignore[no-any-return]


def _without_formula(
    word: str, technique: Technique | None, rules: tuple[str, ...], draw: Draw
) -> tuple[str, tuple[str, ...]]:
    """Draw again for a first word, which a spreadsheet would run if it began with `@`."""
    for _ in range(_REDRAWS):
        new, rules = (technique(word, draw), rules) if technique else composite(word, draw)
        if not new.startswith(FORMULA_STARTS):
            return new, rules
    return word, rules
