"""Surge AI's list: each entry is its canonical form, a respelling of it, or only built on it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import regex

from veilbench.builders.human_obf import kinds
from veilbench.builders.human_obf.configs import LINKED, MISSING, Row
from veilbench.builders.human_obf.pairing import word_edits
from veilbench.builders.sources import read_rows

_SEPARATORS = regex.compile(r"[\s_./-]")
# Spellings of one sound, in the order in which they are merged. `A` is any vowel.
_SOUNDS = [
    (regex.compile(spellings), sound)
    for spellings, sound in (
        ("ph", "f"),
        ("[cq]", "k"),
        ("z", "s"),
        (r"(?<=...)(?:er|[aeu]h)\b", "a"),
        ("[aeiouy]", "A"),
        (r"(\p{L})\1+", r"\1"),
    )
]


def word_rows(path: Path) -> Iterator[Row]:
    for number, entry in enumerate(read_rows(path)):
        text = entry["text"]
        forms = tuple(filter(None, (entry[f"canonical_form_{n}"].strip() for n in (1, 2, 3))))
        kind = kind_of(text, forms)
        original = {kinds.NONE: text, kinds.ROOT: None}.get(kind, forms[0])
        yield Row(
            id=number,
            text=text,
            original=original,
            label=1,
            kind=kind,
            edits=word_edits(original, text, kind) if original else (),
            template=number,
            reference={kinds.NONE: None, kinds.ROOT: MISSING}.get(kind, LINKED),
            functionality=entry["category_1"],
            canonical=forms,
        )


def kind_of(entry: str, forms: Sequence[str]) -> str:
    """`root` unless the whole entry respells its one canonical form."""
    written, word = entry.lower(), forms[0].lower()
    if written == word:
        return kinds.NONE
    if len(forms) > 1:
        return kinds.ROOT
    letters, word_letters = _SEPARATORS.sub("", written), _SEPARATORS.sub("", word)
    if letters == word_letters:
        return kinds.SPACE_ADDED if len(written) >= len(word) else kinds.SPACE_DELETED
    if not letters.isalpha():
        return kinds.LEET if _leet_for(word_letters, letters) else kinds.ROOT
    if len(written.split()) != len(word.split()):
        return kinds.ROOT
    same_ends = (letters[0], letters[-1]) == (word[0], word[-1])
    for kind in (kinds.SWAP, kinds.DELETION):
        if same_ends and kinds.respells(kind, word_letters, letters):
            return kind
    return kinds.VARIANT if _sounds(letters) == _sounds(word_letters) else kinds.ROOT


def _leet_for(word: str, written: str) -> bool:
    """Symbols at the end must not be more than the letters left, or `h4t35` would be `hate`."""
    ending = len(regex.split(r"\p{L}", written)[-1])
    return kinds.respells(kinds.LEET, word, written) and (ending < 2 or len(written) == len(word))


def _sounds(word: str) -> str:
    for spellings, sound in _SOUNDS:
        word = spellings.sub(sound, word)
    return word
