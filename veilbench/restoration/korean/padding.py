"""Arcs that take out what was put inside a word: spaces, digits, dots and drawn-out vowels."""

import re
from collections.abc import Iterator

from veilbench.restoration.korean.detector import SPACING
from veilbench.restoration.korean.language_model import LanguageModel
from veilbench.restoration.korean.prices import Prices
from veilbench.restoration.korean.search import Arc
from veilbench.restoration.korean.skeleton import PLAIN_VOWEL
from veilbench.text.hangul import LETTERS_OF, with_final

_INNER_SPACE = re.compile(r"(?<=[가-힣ㄱ-ㅣ]) (?=[가-힣ㄱ-ㅣ.,?!~])|(?<=\.) (?=\.)")
_SPELLED_OUT = re.compile(r"(?<![가-힣])[가-힣](?: [가-힣](?![가-힣])){2,}")
_FILLER = re.compile(r"(?<=[가-힣])(?:[0-9]|[-.,_*/\\|^~!@#$%&+='`·ㆍ•ㅡ\u3164]{1,2})(?=[가-힣])")
_ECHO = re.compile("(?<=[가-힣])(?=[아-잏])")
_LONGEST_ECHO = 8

_STRAY_SPACE_COST, _DEAREST_SPACES = 1.5, 1.5
_SPELLED_OUT_COST = 5.0
_FILLER_COST, _FAVOURITE_FILLER_COST, _REPEATED_FILLER_COST = 4.0, 1.5, -3.0
_MOST_SURPRISE = 9.0
_ECHO_COST = 7.0


def stray_spaces(text: str, prices: Prices) -> Iterator[Arc]:
    if prices[SPACING] < _DEAREST_SPACES:
        for space in _INNER_SPACE.finditer(text):
            yield Arc(*space.span(), _STRAY_SPACE_COST + prices[SPACING], "")


def spelled_out(text: str) -> Iterator[Arc]:
    """Spaces in a row of single syllables: 멍 청 이."""
    for row in _SPELLED_OUT.finditer(text):
        for space in range(row.start() + 1, row.end(), 2):
            yield Arc(space, space + 1, _SPELLED_OUT_COST, "")


def fillers(text: str, model: LanguageModel) -> Iterator[Arc]:
    """A filler goes if the syllables around it belong together, not because it is unexpected.

    So dropping it costs what the language model would charge for keeping it, and a little more.
    """
    found = list(_FILLER.finditer(text))
    places = {(filler.start(), filler[0]) for filler in found}
    for filler in found:
        start, end, mark = *filler.span(), filler[0]
        before, after = f" {text[:start]}"[-4:], text[end : end + 2]
        surprise = min(_cost_after(before, mark, model), _MOST_SURPRISE)
        # The comments hold common disguises so often that the model expects how they go on.
        plain = "0" if mark.isdigit() else mark
        habit = _cost_after(plain, after, model) - _cost_after(before + mark, after, model)
        if (end + 1, mark) in places or (start - 1 - len(mark), mark) in places:
            extra = _REPEATED_FILLER_COST
        else:
            extra = _FAVOURITE_FILLER_COST if mark == "1" else _FILLER_COST
        yield Arc(start, end, surprise - max(habit, 0) + extra, "")


def _cost_after(context: str, text: str, model: LanguageModel) -> float:
    _, state = model.read(0, model.encode(context)[0])
    symbols, spelling_cost = model.encode(text)
    return spelling_cost + model.read(state, symbols)[0]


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
