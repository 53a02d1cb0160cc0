"""Find the words that a written form can stand for.

A set of words is one big integer, a bit for each word, so a step of the search narrows
thousands of candidates with one `&`, and a mask costs no more than a letter. The likeliest word
has the highest bit, which makes `bit_length` an exact bound for pruning.
"""

import re
from collections import defaultdict
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

from veilbench.restoration.english.rewrites import (
    ANY,
    FIRST_USE,
    TYPO,
    VOWEL,
    VOWEL_LETTERS,
    Step,
    repeats,
    steps_from,
)
from veilbench.restoration.english.vocabulary import vocabulary

LONGEST_FORM = 40
_BEAM = 3.0  # how far behind the best word context can still rescue another
_MOST_WORDS = 5
_MOST_VISITS = 400
_END = " "
_LONG_RUN = re.compile(r"([^*#])\1{3,}")


class Match(NamedTuple):
    cost: float
    text: str
    techniques: int


class _Column(dict[str, int]):
    """For one position: the words that have a given letter there, worked out when first needed."""

    def __init__(self, letters: bytes) -> None:
        self._letters = letters

    def __missing__(self, wanted: str) -> int:
        chosen = {ANY: bytes(range(97, 123)), VOWEL: VOWEL_LETTERS.encode()}.get(
            wanted, wanted.encode()
        )
        digits = bytearray(b"0" * 256)
        for letter in chosen:
            digits[letter] = 49
        words = self[wanted] = int(self._letters.translate(digits), 2)
        return words


class _Shelf:
    """The words with one first letter. Entry `n` of each list is for a `bit_length` of `n`."""

    def __init__(self, ranked: list[str], priors: dict[str, float]) -> None:
        self.words = ["", *reversed(ranked)]
        self.priors = [0.0, *map(priors.__getitem__, reversed(ranked))]
        self.everything = (1 << len(ranked)) - 1
        rows = zip_longest(*ranked, fillvalue=_END)
        self.columns = [_Column("".join(row).encode()) for row in rows]
        self.columns.append(_Column(_END.encode() * len(ranked)))


@cache
def _ranked_words() -> dict[str, list[str]]:
    priors = vocabulary().priors
    by_first = defaultdict(list)
    for word in sorted(priors, key=priors.__getitem__):
        by_first[word[0]].append(word)
    return {**by_first, ANY: [word for word in sorted(priors, key=priors.__getitem__)[:12000]]}


@cache
def _shelf(first: str) -> _Shelf:
    return _Shelf(_ranked_words()[ANY if first == VOWEL else first], vocabulary().priors)


def search(written: str, limit: float, budget: float, errors: int, used: int) -> list[Match]:
    """The likeliest words that cost less than `limit`, the disguise itself at most `budget`."""
    written = _LONG_RUN.sub(r"\1\1\1", written)
    size = len(written)
    if size > LONGEST_FORM:
        return []
    steps: list[tuple[Step, ...] | None] = [None] * size
    found: dict[str, tuple[float, int]] = {}
    visits = 0

    def walk(at: int, length: int, words: int, floor: float, cost: float, used: int) -> None:
        nonlocal limit, visits
        if at == size:
            words &= columns[length][_END]
            for _ in range(_MOST_WORDS):
                place = words.bit_length()
                total = cost + priors[place]
                if not place or total >= limit:
                    break
                word = shelf.words[place]
                if word not in found or total < found[word][0]:
                    found[word] = total, used
                limit = min(limit, total + _BEAM)
                words ^= 1 << place - 1
            return
        visits += 1
        if visits > _MOST_VISITS:
            return
        choices = steps[at]
        if choices is None:
            choices = steps_from(written[at : at + 2], errors)
            if stretches := repeats(written[at - 1 : at + 1]):
                choices = choices[:1] + stretches + choices[1:]
            steps[at] = choices
        for extra, form, meant, technique, back in choices:
            total = cost + extra
            if not used & technique:
                total += FIRST_USE[technique]
            elif technique == TYPO:
                continue
            if total + floor >= limit or total > budget:
                continue
            if len(form) > 2 and not written.startswith(form, at):
                continue
            kept, position = words, length - back
            for letter in meant:
                kept &= columns[position][letter]
                if not kept:
                    break
                position += 1
            else:
                best = priors[kept.bit_length()]
                if total + best < limit:
                    walk(at + len(form), position, kept, best, total, used | technique)

    for extra, form, meant, technique, _ in steps_from(written[:2], errors):
        cost = extra + (0 if used & technique else FIRST_USE[technique])
        if meant and cost <= budget and written.startswith(form):
            shelf = _shelf(meant[0])
            columns, priors, words = shelf.columns, shelf.priors, shelf.everything
            if cost + priors[-1] >= limit:
                continue
            for position, letter in enumerate(meant):
                words &= columns[position][letter]
            if words:
                floor = priors[words.bit_length()]
                walk(len(form), len(meant), words, floor, cost, used | technique)
    matches = [Match(cost, word, how) for word, (cost, how) in found.items() if cost < limit]
    return sorted(matches)[:_MOST_WORDS]
