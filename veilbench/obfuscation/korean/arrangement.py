"""Rules 15, 16 and 17: syllables stay as they are, but their order or surroundings change."""

import re

from veilbench.obfuscation.korean.rewriter import Rewriter
from veilbench.obfuscation.korean.tables import read_rows
from veilbench.text.randomness import Draw, below, shuffle

SYMBOLS = {place: tuple(symbols) for place, *symbols in read_rows("symbols")}
_PLACES = tuple(SYMBOLS)

_BETWEEN_SYLLABLES = re.compile("(?<=[가-힣])(?=[가-힣])")
_MOVABLE_SPAN = 4


def _inner_boundaries(word: str) -> list[int]:
    return [match.start() for match in _BETWEEN_SYLLABLES.finditer(word)]


def _respace(word: str, draw: Draw) -> str:
    """`word` ends in a space if that space may go, which is when another word follows it."""
    boundaries = _inner_boundaries(word)
    joined = word.removesuffix(" ")
    # Half of the spaces shift, a quarter are added and a quarter are dropped.
    move = draw() % 4 if joined != word else 0
    if not boundaries or move == 1:
        return joined
    if move == 0:
        cut = boundaries[below(draw, len(boundaries))]
        return f"{word[:cut]} {word[cut:]}"
    return f"{joined[: boundaries[-1]]} {joined[boundaries[-1] :]}"


def _movable(word: str) -> str:
    """The first syllable stays, and so does the last of four or more."""
    return word[1:] if len(word) == 3 else word[1:-1]


def _scramble(word: str, draw: Draw) -> str:
    movable = _movable(word)
    if len(movable) == 2:
        return word[0] + movable[::-1] + word[3:]
    # A long word stays readable only if no syllable strays far.
    scrambled = ""
    for start in range(0, len(movable), _MOVABLE_SPAN):
        span = list(movable[start : start + _MOVABLE_SPAN])
        shuffle(draw, span)
        scrambled += "".join(span)
    if scrambled == movable:
        at = len(movable) - len(movable.lstrip(movable[0]))
        scrambled = movable[: at - 1] + movable[at] + movable[at - 1] + movable[at + 1 :]
    return word[0] + scrambled + word[-1]


def _decorate(word: str, draw: Draw) -> str:
    place = _PLACES[draw() % len(_PLACES)]
    symbol = SYMBOLS[place][draw() % len(SYMBOLS[place])]
    if place == "around":
        return symbol[0] + word + symbol[-1]
    if place == "before":
        return symbol + word
    if place == "inside" and (boundaries := _inner_boundaries(word)):
        cut = boundaries[below(draw, len(boundaries))]
        return word[:cut] + symbol + word[cut:]
    return f"{word} {symbol}" if place == "apart" else word + symbol


SPACING = Rewriter(lambda word: word[-1] != " " and not _BETWEEN_SYLLABLES.search(word), _respace)
ANAGRAM = Rewriter(lambda word: len(word) < 3 or len(set(_movable(word))) < 2, _scramble)
SYMBOL_INSERTION = Rewriter(lambda word: False, _decorate)
