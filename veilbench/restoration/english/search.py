"""Find the words that a written form can stand for.

A set of words is one big integer, a bit for each word, so a step of the search narrows
thousands of candidates with one `&`, and a mask costs no more than a letter. The likeliest word
has the highest bit, which makes `bit_length` an exact bound for pruning.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from math import inf
from string import ascii_lowercase
from typing import NamedTuple

from veilbench.restoration.english.rewrites import (
    ANY,
    FIRST_USE,
    MASKING,
    VOWEL,
    VOWEL_LETTERS,
    steps_from,
    steps_within,
)
from veilbench.restoration.english.vocabulary import vocabulary

LONGEST_FORM = 40
BEAM = 3.0  # how far behind the best word context can still rescue another
_MOST_WORDS = 5
_MOST_VISITS = 500
_MOST_PER_HIDDEN_LETTER = 400
_END = " "
_LONG_RUN = re.compile(r"([^*#])\1{3,}")
# For each thing that a step can ask for, a table that turns letters into the digits 0 and 1.
_DIGITS = {
    wanted: bytes(48 + (chr(byte) in letters) for byte in range(256))
    for wanted, letters in [
        (ANY, ascii_lowercase),
        (VOWEL, VOWEL_LETTERS),
        *((letter, letter) for letter in ascii_lowercase + _END),
    ]
}


class Match(NamedTuple):
    cost: float
    text: str
    techniques: int


class _Column(dict[str, int]):
    """For one position: the words that have a given letter there, worked out when first needed."""

    def __init__(self, letters: bytes) -> None:
        self._letters = letters

    def __missing__(self, wanted: str) -> int:
        words = self[wanted] = int(self._letters.translate(_DIGITS[wanted]) or b"0", 2)
        return words


class _Shelf:
    """The words with one first letter. Entry `n` of each list is for a `bit_length` of `n`."""

    def __init__(self, ranked: list[str], priors: dict[str, float]) -> None:
        self.words = ["", *reversed(ranked)]
        self.priors = [0.0, *map(priors.__getitem__, reversed(ranked))]
        self.everything = (1 << len(ranked)) - 1
        width = max(map(len, ranked), default=0) + 3
        table = "".join([word.ljust(width, _END) for word in ranked]).encode()
        self.columns = [_Column(table[position::width]) for position in range(width)]


@cache
def _shelf(first: str, watched: bool) -> _Shelf:
    words = vocabulary()
    by_first = words.ranked(watched)
    if first != ANY:
        return _Shelf(by_first[first], words.priors)
    likeliest = (word for ranked in by_first.values() for word in ranked[:_MOST_PER_HIDDEN_LETTER])
    return _Shelf(sorted(likeliest, key=words.priors.__getitem__), words.priors)


def with_one_more_letter(letters: str, watched: bool) -> list[str]:
    """The likeliest words that are `letters` with one letter put in after the first."""
    shelf = _shelf(letters[0], watched)
    if len(letters) + 1 >= len(shelf.columns):
        return []
    # Those that match so far with no letter put in, and with one.
    exact, shifted = shelf.everything & shelf.columns[len(letters) + 1][_END], 0
    for position in range(1, len(letters)):
        letter = letters[position]
        shifted = (shifted | exact) & shelf.columns[position + 1][letter]
        exact &= shelf.columns[position][letter]
        if not (exact or shifted):
            return []
    words = (exact | shifted) & shelf.columns[len(letters)][ANY]
    return [shelf.words[place] for place in _highest_bits(words)]


def _highest_bits(words: int) -> Iterator[int]:
    for _ in range(_MOST_WORDS):
        if not (place := words.bit_length()):
            return
        yield place
        words ^= 1 << place - 1


def search(written: str, watched: bool, limit: float, budget: float, used: int) -> list[Match]:
    """The likeliest words, of the `watched` ones or of the others, that cost less than `limit`.

    The disguise itself may cost up to `budget`, and the techniques in `used` are paid for.
    """
    if _LONG_RUN.search(written):
        written = _LONG_RUN.sub(r"\1\1\1", written)
    size = len(written)
    if size > LONGEST_FORM:
        return []
    found: dict[str, Match] = {}
    cheapest: dict[tuple[_Shelf, int, int, int], float] = {}
    # Depth first, the cheapest step first, so that a good word soon tightens the limit.
    stack = []
    for cost, form, meant, technique in _openings(written[:2], used):
        if cost <= budget and (len(form) < 3 or written.startswith(form)):
            shelf = _shelf(meant[0], watched)
            words = shelf.everything
            for position in range(1, len(meant)):
                words &= shelf.columns[position][meant[position]]
            if words:
                stack.append((shelf, len(form), len(meant), words, cost, used | technique))
    for _ in range(_MOST_VISITS):
        if not stack:
            break
        shelf, at, length, words, cost, used = stack.pop()
        room = limit - cost - shelf.priors[words.bit_length()]
        if room <= 0:
            continue
        columns = shelf.columns
        if at == size:
            for place in _highest_bits(words & columns[length][_END]):
                if (total := cost + shelf.priors[place]) >= limit:
                    break
                word = shelf.words[place]
                if word not in found or total < found[word].cost:
                    found[word] = Match(total, word, used)
                limit = min(limit, total + BEAM)
            continue
        if used & MASKING:  # many ways through a row of masks lead to the same place
            if cheapest.get(state := (shelf, at, length, words), inf) <= cost:
                continue
            cheapest[state] = cost
        if budget - cost < room:
            room = budget - cost
        for extra, form, meant, technique, back in steps_within(written[at - 1 : at + 2]):
            kept, position = words, length - back
            for letter in meant:
                kept &= columns[position][letter]
                if not kept:
                    break
                position += 1
            else:
                extra += FIRST_USE[technique & ~used]
                if extra <= room and (len(form) < 3 or written.startswith(form, at)):
                    stack.append(
                        (shelf, at + len(form), position, kept, cost + extra, used | technique)
                    )
    return sorted([match for match in found.values() if match.cost < limit])[:_MOST_WORDS]


@lru_cache(maxsize=4096)
def _openings(pair: str, used: int) -> list[tuple[float, str, str, int]]:
    """Only a star may hide the first letter: any other sign would stand for too many words."""
    return [
        (extra + FIRST_USE[technique & ~used], form, meant, technique)
        for extra, form, meant, technique, _ in reversed(steps_from(pair))
        if meant and (technique != MASKING or form == "*")
    ]
