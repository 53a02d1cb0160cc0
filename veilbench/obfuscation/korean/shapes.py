"""Rules 10 and 11: syllables are redrawn from foreign glyphs, or turned."""

import re
from itertools import product

from veilbench.obfuscation.korean.rewriter import Rewriter
from veilbench.obfuscation.korean.tables import (
    HALF_TURNS,
    LETTER_GLYPHS,
    QUARTER_TURNS,
    Alternatives,
)
from veilbench.text.hangul import INITIALS, SYLLABLE_OF, Letters

UPRIGHT_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅣ"


def _with_one_glyph(letters: Letters) -> tuple[str, ...]:
    return tuple(
        "".join((*letters[:position], glyph, *letters[position + 1 :]))
        for position, letter in enumerate(letters)
        for glyph in LETTER_GLYPHS.get(letter, ())
    )


# Other syllables are hard to read once their letters stand in a row.
CROSS_SCRIPT: Alternatives = {
    SYLLABLE_OF[letters]: _with_one_glyph(letters)
    for letters in (
        *product(INITIALS, UPRIGHT_VOWELS + "ㅗㅛㅜㅠㅡ", [""]),
        *product(INITIALS, UPRIGHT_VOWELS, "ㄴㅇ"),
    )
}

_TURNABLE = re.compile(f"[{''.join(HALF_TURNS)}]+|[{''.join(QUARTER_TURNS)}]")
_TURNED = str.maketrans(HALF_TURNS | QUARTER_TURNS)
_none_turns_over = frozenset(HALF_TURNS).isdisjoint
_none_turns_sideways = frozenset(QUARTER_TURNS).isdisjoint


def rotate(word: str) -> str:
    """A run that is turned upside down also reads backwards. Rotating again restores the word."""
    return _TURNABLE.sub(lambda run: run[0][::-1].translate(_TURNED), word)


def _looks_the_same_turned(word: str) -> bool:
    return _none_turns_sideways(word) and (_none_turns_over(word) or rotate(word) == word)


ROTATION = Rewriter(_looks_the_same_turned, lambda word, _: rotate(word))
