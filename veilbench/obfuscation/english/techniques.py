"""The six techniques of the structured-obfuscation paper's section 3.3.

Each takes a word and returns it disguised, or unchanged if it cannot apply.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import permutations
from typing import TypeAlias

from veilbench.obfuscation.english.phonetic import respell
from veilbench.text.randomness import Draw, odds

Technique: TypeAlias = Callable[[str, Draw], str]
Chain: TypeAlias = Callable[[str, Draw], tuple[str, tuple[str, ...]]]
"""A technique that also names the steps it took."""

LEET = {
    "a": "@4",
    "b": "8",
    "c": "(",
    "e": "3",
    "g": "9",
    "h": "#",
    "i": "!1",
    "l": "1|",
    "o": "0",
    "s": "$5",
    "t": "7",
    "u": "v",
    "y": "¥",
    "z": "2",
}
SUBSTITUTION_RATE = 0.6


def in_both_cases(table: Mapping[str, Sequence[str]]) -> dict[str, Sequence[str]]:
    upper = {letter.upper(): [each.upper() for each in found] for letter, found in table.items()}
    return {**table, **upper}


def letter_swapper(table: Mapping[str, Sequence[str]], rate: float) -> Technique:
    """Replace each letter that `table` lists with chance `rate`, and at least one of them."""
    alternatives_of = table.get
    threshold = odds(rate)

    def swap(word: str, draw: Draw) -> str:
        result = ""
        for letter in word:
            alternatives = alternatives_of(letter)
            # One draw serves twice: its size flips the coin and its remainder picks.
            if alternatives and (drawn := draw()) < threshold:
                result += alternatives[drawn % len(alternatives)]
            else:
                result += letter
        if result == word and (places := [at for at, each in enumerate(word) if each in table]):
            at = places[draw() % len(places)]
            alternatives = table[word[at]]
            return word[:at] + alternatives[draw() % len(alternatives)] + word[at + 1 :]
        return result

    return swap


substitute = letter_swapper(in_both_cases(LEET), SUBSTITUTION_RATE)


def space(word: str, draw: Draw) -> str:
    """One split, two splits, or every character apart."""
    gaps = len(word) - 1
    splits = draw() % 3
    if splits == 0 or gaps <= splits:
        return " ".join(word)
    first = draw() % gaps + 1
    if splits == 1:
        return f"{word[:first]} {word[first:]}"
    second = (first + draw() % (gaps - 1)) % gaps + 1
    if second < first:
        first, second = second, first
    return f"{word[:first]} {word[first:second]} {word[second:]}"


def mask(word: str, draw: Draw) -> str:
    """Hide a stretch of the interior, up to half the word. Two letters lose their second."""
    length = len(word)
    symbol = "*#"[draw() % 2]
    if length < 3:
        return word[0] + symbol * (length - 1)
    hidden = draw() % (length // 2) + 1
    start = draw() % (length - 1 - hidden) + 1
    return word[:start] + symbol * hidden + word[start + hidden :]


def elongate(word: str, draw: Draw) -> str:
    """Write the characters at one or two positions two to four times."""
    length = len(word)
    first = draw() % length
    second = draw() % length if draw() % 2 else first
    if second < first:
        first, second = second, first
    head = word[:first] + word[first] * (draw() % 3 + 1)
    if first == second:
        return head + word[first:]
    return head + word[first:second] + word[second] * (draw() % 3 + 1) + word[second:]


CHAINABLE: dict[str, Technique] = {
    "substitution": substitute,
    "phonetic": respell,
    "spacing": space,
    "masking": mask,
    "elongation": elongate,
}


def chain_of(techniques: Mapping[str, Technique]) -> Chain:
    """Two or three different techniques in a row, passing over any that would change nothing.

    Spacing waits until the end, or the other steps would repeat or hide its spaces.
    """
    orders = tuple(permutations(techniques.items()))

    def composite(word: str, draw: Draw) -> tuple[str, tuple[str, ...]]:
        steps = draw() % 2 + 2
        rules: tuple[str, ...] = ("composite",)
        spaced = False
        for name, technique in orders[draw() % len(orders)]:
            if technique is space:
                spaced = len(word) > 1
            elif (changed := technique(word, draw)) != word:
                word = changed
                rules += (name,)
            if len(rules) + spaced > steps:
                break
        if spaced and len(word) > 1:
            return space(word, draw), (*rules, "spacing")
        return word, rules

    return composite
