"""Arcs that take out what was put inside a word: fillers, stray spaces and drawn-out vowels."""

import re
from collections.abc import Iterator

import regex

from veilbench.restoration.korean import rules
from veilbench.restoration.korean.rules import Prices
from veilbench.restoration.korean.search import Arc
from veilbench.restoration.korean.skeleton import PLAIN_VOWEL
from veilbench.text.hangul import LETTERS_OF, with_final

# Brackets and quotes close right before a particle, emoji carry meaning, and ㈎ is a syllable.
_NO_MARK = r"""\p{Ps}\p{Pe}\p{Pi}\p{Pf}<>'"\p{Emoji_Presentation}\p{Hangul}"""
_MARK = rf"[[\p{{P}}\p{{S}}\p{{Cf}}--[{_NO_MARK}]]ㆍㅡ\u3164]"
_FILLER = regex.compile(rf"(?V1)(?:1{{2,3}}|123?|[0-9]|{_MARK}{{1,3}})(?=[가-힣])")
_find_gaps = re.compile(r"(?<=[가-힣])[^가-힣\s]").finditer
_SPELLED_OUT = re.compile(r"(?<!\S)[가-힣]([.,·*_-]? {1,3})(?=[가-힣](?![가-힣]))")
_INNER_SPACE = re.compile(r"(?<=[가-힣ㄱ-ㅣ]) (?=[가-힣ㄱ-ㅣ.,?!~])|(?<=\.) (?=\.)")
_ECHO = re.compile("(?<=[가-힣])(?=[아-잏])")
_LONGEST_ECHO = 8


def fillers(text: str, prices: Prices) -> Iterator[Arc]:
    """바.보, 멍1청이, 쓰 레 기."""
    for gap in _find_gaps(text):
        if filler := _FILLER.match(text, gap.start()):
            yield Arc(*filler.span(), prices[rules.FILLER] * len(filler[0]), "", (rules.FILLER,))
    for gap in _SPELLED_OUT.finditer(text):
        yield Arc(*gap.span(1), prices[rules.SPELLED_OUT], "", (rules.SPELLED_OUT,))


def stray_spaces(text: str, prices: Prices) -> Iterator[Arc]:
    for space in _INNER_SPACE.finditer(text):
        yield Arc(*space.span(), prices[rules.SPACING], "", (rules.SPACING,))


def echoes(text: str, prices: Prices) -> Iterator[Arc]:
    """A vowel that is drawn out over more syllables, the last of which has the final: 머어엉."""
    for echo in _ECHO.finditer(text):
        start = echo.start() - 1
        initial, vowel, final = LETTERS_OF[text[start]]
        if final or initial == "ㅇ":  # 왜왜 and 에에서 are repeats, not echoes.
            continue
        for end in range(start + 2, min(start + _LONGEST_ECHO, len(text)) + 1):
            letters = LETTERS_OF.get(text[end - 1])
            if final or not letters or letters[0] != "ㅇ":
                break
            if letters[1] not in (vowel, PLAIN_VOWEL.get(vowel)):
                break
            final = letters[2]
            meant = with_final(text[start], final)
            yield Arc(start, end, prices[rules.STRETCHING], meant, (rules.STRETCHING,), True)
