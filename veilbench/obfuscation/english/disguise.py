"""Pick the targets of a text in Latin script, and give each a technique."""

from bisect import bisect
from collections.abc import Sequence
from typing import Any

from veilbench.languages.records import Language
from veilbench.obfuscation.english import extra_characters, misspellings, unicode_disguises
from veilbench.obfuscation.english.abbreviations import abbreviate
from veilbench.obfuscation.english.targets import (
    WordList,
    default_targets,
    listed_targets,
    sampled_targets,
)
from veilbench.obfuscation.english.techniques import CHAINABLE, Technique, chain_of
from veilbench.obfuscation.english.words import outline
from veilbench.obfuscation.user_technique import UserTechnique
from veilbench.obfuscation.weighted import Policies
from veilbench.text.edits import FORMULA_STARTS, Edit, EditedText, apply_edits
from veilbench.text.normal_forms import normalised
from veilbench.text.randomness import Draw, odds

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
    "reversed": misspellings.reverse,
    "padding": extra_characters.pad,
    "markup": extra_characters.insert_markup,
}
ENGLISH_ONLY = ("phonetic",)
_REDRAWS = 20
# A NamedTuple's own constructor is Python code, and takes twice as long.
_new: Any = tuple.__new__


class LatinDisguiser:
    """One recipe with its options, ready to run on many texts."""

    def __init__(
        self,
        language: Language,
        policies: Sequence[Sequence[tuple[str | UserTechnique, float]]],
        abbreviations: float,
        rate: float | None,
        words: WordList | None,
    ) -> None:
        left_out = () if language.code == "en" else ENGLISH_ONLY
        self._composite = chain_of({n: step for n, step in CHAINABLE.items() if n not in left_out})
        self._language = language
        self._policies = Policies(policies, _with_rules)
        self._abbreviations = odds(abbreviations)
        self._rate = None if rate is None else odds(rate)
        self._words = words

    def disguise(self, text: str, draw: Draw) -> EditedText:
        bounds, choices = self._policies.pick(draw)
        flat = outline(text)
        if self._words is not None:
            targets = listed_targets(text, flat, self._words)
            if self._rate is not None:
                targets = [span for span in targets if draw() < self._rate]
        elif self._rate is not None:
            targets = sampled_targets(flat, draw, self._rate)
        else:
            targets = default_targets(text, flat, self._language)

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
                new, rules = self._composite(word, draw)
            if (
                not position
                and new.lstrip().startswith(FORMULA_STARTS)
                and not text[:start].strip()
            ):
                new, rules = self._without_formula(word, technique, rules, draw)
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
        self, word: str, technique: Technique | None, rules: tuple[str, ...], draw: Draw
    ) -> tuple[str, tuple[str, ...]]:
        """Draw again for a first word, which a spreadsheet would run if it began with `@`."""
        for _ in range(_REDRAWS):
            new, rules = (
                (technique(word, draw), rules) if technique else self._composite(word, draw)
            )
            if not new.lstrip().startswith(FORMULA_STARTS):
                return new, rules
        return word, rules


def _with_rules(technique: str | UserTechnique) -> tuple[Technique | None, tuple[str, ...]]:
    if isinstance(technique, str):
        return TECHNIQUES[technique], (technique,)
    return technique, (technique.name,)
