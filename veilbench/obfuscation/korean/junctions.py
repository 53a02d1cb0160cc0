"""Rules 5, 7 and 8: a consonant is copied or moved across the boundary between two syllables."""

from typing import TypeAlias

from veilbench.obfuscation.korean.rewriter import Rewriter
from veilbench.text.hangul import (
    CLUSTERS,
    FINALS,
    INITIALS,
    LETTERS_OF,
    SOUND_OF_FINAL,
    SYLLABLE_OF,
    SYLLABLES,
    with_final,
)
from veilbench.text.randomness import Draw, odds

Junctions: TypeAlias = dict[tuple[str, str], tuple[str, str]]
"""A final and the initial after it, to what the two become."""

COPIED_INITIALS: Junctions = {
    (final, "ㅇ"): (final, initial)
    for final, initial in (
        {final: final for final in "ㄱㄴㄷㄹㅁㅂㅅ"}
        | {cluster: second for cluster, (_, second) in CLUSTERS.items()}
        | {"ㄾ": "ㄷ", "ㄿ": "ㅂ"}
    ).items()
}
COPIED_FINALS: Junctions = {
    ("", initial): (final, initial)
    for initial, final in (
        SOUND_OF_FINAL | {"ㄸ": "ㄷ", "ㅉ": "ㄷ", "ㅃ": "ㅂ", "ㅅ": "ㅅ", "ㅆ": "ㅅ", "ㅎ": "ㅇ"}
    ).items()
    if initial in INITIALS
}
# A final ㅇ is a sound and an initial ㅇ is none, so that letter never moves.
_MOVABLE = [letter for letter in INITIALS if letter in FINALS and letter != "ㅇ"]
FORWARD_LIAISON: Junctions = {
    **{(final, "ㅇ"): ("", final) for final in _MOVABLE},
    **{(cluster, "ㅇ"): letters for cluster, letters in CLUSTERS.items()},
    **{(cluster, "ㅇ"): (CLUSTERS[cluster][0], "ㅆ") for cluster in "ㄳㄽㅄ"},
    **{(cluster, "ㅇ"): ("", CLUSTERS[cluster][0]) for cluster in "ㄶㅀ"},
}
REVERSE_LIAISON: Junctions = {
    **{("", initial): (initial, "ㅇ") for initial in _MOVABLE},
    **{letters: (cluster, "ㅇ") for cluster, letters in CLUSTERS.items() if "ㅎ" not in letters},
}

_DOUBLE_FINALS = ("ㄲ", "ㅆ", *CLUSTERS)
_SINGLE_FINALS = tuple(final for final in FINALS[1:] if final not in _DOUBLE_FINALS)
_DOUBLE_FINAL_ODDS = odds(0.3)
_OPEN_SYLLABLES = frozenset(SYLLABLES[:: len(FINALS)])
_NOT_A_SYLLABLE = ("?", "?", "?")


def _has_none(word: str, junctions: Junctions) -> bool:
    final = "?"
    for syllable in word:
        initial, _, next_final = LETTERS_OF.get(syllable, _NOT_A_SYLLABLE)
        if (final, initial) in junctions:
            return False
        final = next_final
    return True


def _rewrite(word: str, junctions: Junctions, *, overlap: bool) -> str:
    """Without `overlap`, a syllable that has just changed does not change again."""
    syllables = list(word)
    initial, vowel, final = _NOT_A_SYLLABLE
    for position, syllable in enumerate(word):
        next_initial, next_vowel, next_final = LETTERS_OF.get(syllable, _NOT_A_SYLLABLE)
        if changed := junctions.get((final, next_initial)):
            final, next_initial = changed
            syllables[position - 1] = SYLLABLE_OF[initial, vowel, final]
            syllables[position] = SYLLABLE_OF[next_initial, next_vowel, next_final]
            if not overlap:
                next_final = "?"
        initial, vowel, final = next_initial, next_vowel, next_final
    return "".join(syllables)


def _random_final(draw: Draw) -> str:
    finals = _DOUBLE_FINALS if draw() < _DOUBLE_FINAL_ODDS else _SINGLE_FINALS
    return finals[draw() % len(finals)]


def _insert_finals(word: str, draw: Draw) -> str:
    copied = _rewrite(word, COPIED_FINALS, overlap=True)
    if copied != word:
        return copied
    return "".join(
        [
            with_final(each, _random_final(draw)) if each in _OPEN_SYLLABLES else each
            for each in word
        ]
    )


def _link(word: str, _: Draw) -> str:
    forward = _rewrite(word, FORWARD_LIAISON, overlap=False)
    return forward if forward != word else _rewrite(word, REVERSE_LIAISON, overlap=False)


_ANY_LIAISON = FORWARD_LIAISON | REVERSE_LIAISON

INITIAL_INSERTION = Rewriter(
    lambda word: _has_none(word, COPIED_INITIALS),
    lambda word, _: _rewrite(word, COPIED_INITIALS, overlap=True),
)
FINAL_INSERTION = Rewriter(_OPEN_SYLLABLES.isdisjoint, _insert_finals)
LIAISON = Rewriter(lambda word: _has_none(word, _ANY_LIAISON), _link)
