"""Rule 14: translate a word's stem into English or Japanese, and keep its particle or ending.

A noun's particle is made to agree (돈을 gives 머니를). A verb or adjective becomes a 하다 verb
with the same ending (좋아요 gives 나이스해요).
"""

from collections.abc import Container
from typing import NamedTuple

from veilbench.obfuscation.korean.endings import VERB_ENDINGS, attach, noun_endings
from veilbench.obfuscation.korean.rewriter import Rewriter
from veilbench.obfuscation.korean.tables import Alternatives, read_rows
from veilbench.text.hangul import LETTERS_OF, with_final
from veilbench.text.randomness import Draw

NOUNS: Alternatives = {stem: tuple(renderings) for stem, *renderings in read_rows("nouns")}
FIXED_WORDS: Alternatives = {word: tuple(rest) for word, *rest in read_rows("fixed_words")}
VERBS: Alternatives = {bases: tuple(renderings) for bases, *renderings in read_rows("verbs")}
"""Keyed by a verb's three bases: `덥/더워/더우`."""

_INTENSIFIERS = frozenset("개처쳐핵")


class _Head(NamedTuple):
    """The start of a word, up to its ending."""

    endings: Container[str]
    renderings: tuple[str, ...]
    is_noun: bool = False


def conjugate(bases: str) -> list[tuple[str, str]]:
    """The forms of a verb that take endings, each with the matching form of 하다."""
    stem, infinitive, linking = bases.split("/")
    forms = [(infinitive, "해"), (infinitive[:-1] + with_final(infinitive[-1], "ㅆ"), "했")]
    forms += [(stem, "하"), (linking, "하-")]
    for final, base in ("ㄴ", "한"), ("ㄹ", "할"), ("ㅁ", "함"), ("ㅂ", "합"):
        forms.append((linking[:-1] + with_final(linking[-1], final), base))
    if LETTERS_OF[stem[-1]][2] == "ㄹ":  # ㄹ drops before ㄴ: 살다, 사는
        forms.append((stem[:-1] + with_final(stem[-1], ""), "하ㄴ"))
    return forms


def _index_heads() -> dict[str, list[_Head]]:
    """Where readings of one word compete, fixed words win over nouns, and nouns over verbs."""
    heads = {word: [_Head({""}, renderings)] for word, renderings in FIXED_WORDS.items()}
    for noun, renderings in NOUNS.items():
        heads.setdefault(noun, []).append(_Head(noun_endings(noun), renderings, is_noun=True))
    for bases, renderings in VERBS.items():
        for form, base in conjugate(bases):
            conjugated = tuple([rendering + base[0] for rendering in renderings])
            heads.setdefault(form, []).append(_Head(VERB_ENDINGS[base], conjugated))
    return heads


_HEADS = _index_heads()
_LONGEST_HEAD = max(map(len, _HEADS))


def _parse(word: str) -> tuple[int, int, _Head] | None:
    """Where the longest known head of `word` starts and ends, if a known ending follows it."""
    for start in (0, 1) if word[0] in _INTENSIFIERS else (0,):
        for end in range(min(len(word), start + _LONGEST_HEAD), start, -1):
            for head in _HEADS.get(word[start:end], ()):
                if word[end:] in head.endings:
                    return start, end, head
    return None


def translations(word: str) -> list[str]:
    """Every rendering of `word`, a run of composed syllables. Empty if it is not known."""
    if not (parsed := _parse(word)):
        return []
    start, end, head = parsed
    if head.is_noun:
        forms = noun_endings(word[start:end])[word[end:]]
        return [word[:start] + attach(rendering, forms) for rendering in head.renderings]
    return [word[:start] + rendering + word[end:] for rendering in head.renderings]


def _translate(word: str, draw: Draw) -> str:
    alternatives = translations(word)
    return alternatives[draw() % len(alternatives)]


SEMANTIC = Rewriter(lambda word: not _parse(word), _translate)
