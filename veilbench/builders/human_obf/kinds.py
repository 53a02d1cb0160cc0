"""The kinds of disguise in human_obf, and how to tell that one word is a respelling of another."""

from collections.abc import Callable, Mapping
from itertools import groupby
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel, Levenshtein

NONE = "none"
SWAP = "swap"
DELETION = "deletion"
SPACE_DELETED = "space_deleted"
LEET = "leet"
SPACE_ADDED = "space_added"
EMOJI_LETTER = "emoji_letter"
EMOJI_WORD = "emoji_word"
ARABIZI = "arabizi"
VARIANT = "variant"
ROOT = "root"

_MOST_LETTERS_CHANGED = 2
_LEAST_SHARED_CONSONANTS = 0.5
# A keycap is a digit and two marks, so a symbol is a whole grapheme.
_LETTER_OR_SYMBOLS = regex.compile(r"(\p{L}\p{M}*)|(?:(?!\p{L})\X)+")
_graphemes = regex.compile(r"\X").findall
# Arabizi spells one consonant in several ways, so those that it confuses share a letter.
_CONSONANTS = {
    letter: group[0]
    for group in (
        *("bpب", "tdتطدض6", "szcسصزثذظش9", "gjج", "hحخهغ75", "fvف"),
        *("kك", "lل", "mم", "nن", "rر"),
    )
    for letter in group
}


class Kind(NamedTuple):
    """`test` takes a word and its spelling in lower case. Unpaired kinds have none."""

    description: str
    test: Callable[[str, str], bool] | None = None


def _same_letters(word: str, written: str) -> bool:
    return sorted(word) == sorted(written)


def _letter_dropped(word: str, written: str) -> bool:
    return bool(written) and Indel.distance(word, written) == len(word) - len(written) == 1


def _same_but_for_spaces(word: str, written: str) -> bool:
    return regex.sub(r"[\s-]", "", word) == regex.sub(r"[\s-]", "", written)


def _symbols_for_letters(word: str, written: str) -> bool:
    pattern = "".join(
        piece[0] if piece[1] else f".{{1,{len(_graphemes(piece[0]))}}}"
        for piece in _LETTER_OR_SYMBOLS.finditer(written)
    )
    return regex.fullmatch(pattern, word) is not None


def _letters_repeated(word: str, written: str) -> bool:
    return [letter for letter, _ in groupby(word)] == [letter for letter, _ in groupby(written)]


def _nearly_the_same(word: str, written: str) -> bool:
    return (
        " " not in word + written and Levenshtein.distance(word, written) <= _MOST_LETTERS_CHANGED
    )


def _same_consonants(word: str, written: str) -> bool:
    first, second = (
        [_CONSONANTS[letter] for letter in text if letter in _CONSONANTS]
        for text in (word, written)
    )
    return Indel.normalized_similarity(first, second) > _LEAST_SHARED_CONSONANTS


def _as_many_characters(word: str, written: str) -> bool:
    return len(word) == len(written)


def _more_characters(word: str, written: str) -> bool:
    return 0 < len(word) < len(written)


def _latin_for_characters(word: str, written: str) -> bool:
    return _more_characters(word, written) and written.isascii()


KINDS: Mapping[str, Kind] = {
    NONE: Kind("No disguise"),
    SWAP: Kind("Letters change places", _same_letters),
    DELETION: Kind("A letter is dropped", _letter_dropped),
    SPACE_DELETED: Kind("Words run together", _same_but_for_spaces),
    SPACE_ADDED: Kind("Spaces or other separators inside a word", _same_but_for_spaces),
    LEET: Kind("Digits or symbols for letters", _symbols_for_letters),
    "repetition": Kind("A letter is repeated", _letters_repeated),
    VARIANT: Kind("Another spelling of the same sounds", _nearly_the_same),
    ARABIZI: Kind("A whole Arabic sentence in Latin letters and digits", _same_consonants),
    "homophone": Kind("A Chinese character that sounds alike", _as_many_characters),
    "components": Kind("A Chinese character taken apart", _more_characters),
    "pinyin": Kind("A Chinese character in Latin letters", _latin_for_characters),
    EMOJI_LETTER: Kind("An emoji or a keycap for a letter", _symbols_for_letters),
    EMOJI_WORD: Kind("An emoji for a whole word, which has no single reading"),
    ROOT: Kind("An entry of `en_words` whose canonical form is only its root"),
}


def respells(kind: str, word: str, written: str) -> bool:
    """Whether `written` is `word` under this kind of disguise, whatever their capitals."""
    test = KINDS[kind].test if kind in KINDS else None
    return test is not None and test(word.lower(), written.lower())
