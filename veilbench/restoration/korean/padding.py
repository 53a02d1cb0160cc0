"""Arcs that take out what was put inside a word: stray spaces and drawn-out vowels."""

import re
from collections.abc import Iterator

from veilbench.restoration.korean.detector import SPACING
from veilbench.restoration.korean.prices import Prices
from veilbench.restoration.korean.search import Arc
from veilbench.restoration.korean.skeleton import PLAIN_VOWEL
from veilbench.text.hangul import LETTERS_OF, with_final

_INNER_SPACE = re.compile(r"(?<=[가-힣ㄱ-ㅣ]) (?=[가-힣ㄱ-ㅣ.,?!~])|(?<=\.) (?=\.)")
_ECHO = re.compile("(?<=[가-힣])(?=[아-잏])")
_LONGEST_ECHO = 8

_STRAY_SPACE_COST, _DEAREST_SPACES = 1.5, 1.5
_ECHO_COST = 7.0


def stray_spaces(text: str, prices: Prices) -> Iterator[Arc]:
    if prices[SPACING] < _DEAREST_SPACES:
        for space in _INNER_SPACE.finditer(text):
            yield Arc(*space.span(), _STRAY_SPACE_COST + prices[SPACING], "")


def echoes(text: str) -> Iterator[Arc]:
    """A vowel that is drawn out over more syllables, the last of which has the final: 머어엉."""
    for echo in _ECHO.finditer(text):
        start = echo.start() - 1
        initial, vowel, final = LETTERS_OF[text[start]]
        if initial == "ㅇ":  # 왜왜 and 에에서 are repeats, not echoes.
            continue
        for end in range(start + 2, min(start + _LONGEST_ECHO, len(text)) + 1):
            letters = LETTERS_OF.get(text[end - 1])
            if final or not letters or letters[0] != "ㅇ":
                break
            if letters[1] not in (vowel, PLAIN_VOWEL.get(vowel)):
                break
            final = letters[2]
            yield Arc(start, end, _ECHO_COST, with_final(text[start], final), respell=True)
