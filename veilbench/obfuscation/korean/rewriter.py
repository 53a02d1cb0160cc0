"""The shape that every rule has, and the ways to make one from a table or a function."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from veilbench.text.edits import becomes_formula
from veilbench.text.randomness import Draw


class Rewriter(NamedTuple):
    """`rewrite` changes every word that the rule does not skip, whatever it draws.

    So the sanity check needs only the cheap `skips`, and no rewriting is ever thrown away.
    """

    skips: Callable[[str], bool]
    rewrite: Callable[[str, Draw], str]


def by_syllable(table: Mapping[str, Sequence[str]]) -> Rewriter:
    """Replace each syllable that `table` lists, in one pass, so entries cannot undo each other."""
    alternatives_of = table.get

    def rewrite(word: str, draw: Draw) -> str:
        result = ""
        for syllable in word:
            alternatives = alternatives_of(syllable)
            result += alternatives[draw() % len(alternatives)] if alternatives else syllable
        return result

    return Rewriter(frozenset(table).isdisjoint, rewrite)


def by_word(renderings: Mapping[str, Sequence[str]]) -> Rewriter:
    """Replace whole words. An LLM wrote `renderings`, so unusable ones are passed over."""

    def usable(word: str) -> list[str]:
        return [
            rendering
            for rendering in renderings.get(word, ())
            if rendering.strip() not in ("", word) and not becomes_formula(word, rendering)
        ]

    def rewrite(word: str, draw: Draw) -> str:
        alternatives = usable(word)
        return alternatives[draw() % len(alternatives)]

    return Rewriter(lambda word: not usable(word), rewrite)


def by_function(respell: Callable[[str], str]) -> Rewriter:
    return Rewriter(lambda word: respell(word) == word, lambda word, _: respell(word))
