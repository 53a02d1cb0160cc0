"""The words of a text that a search may disguise, and one readable disguise of a word."""

from typing import TypeAlias
from unicodedata import normalize

import regex

from veilbench.obfuscation.api import obfuscate
from veilbench.obfuscation.recipe import Recipe
from veilbench.text.edits import Edit
from veilbench.text.normal_forms import normalised
from veilbench.text.protected import address_spans, blanked

Places: TypeAlias = list[tuple[int, int]]

# One Hangul syllable can be a word. One letter, or the tail of "don't", is not worth a query.
_WORD = regex.compile(r"(?<![\w])(?!(?<=\w['’])\w\w?\b)(?:\w{2,60}|\p{Hangul})(?!\w)")
_HIDDEN = regex.compile(r"[*#\s\p{Cf}]")


def words_of(text: str) -> dict[str, Places]:
    """Each word, in lower case, with every place where it stands. Links and handles have none."""
    found: dict[str, Places] = {}
    for match in _WORD.finditer(blanked(text, address_spans(text))):
        if _has_letter(match[0]):
            found.setdefault(normalised(match[0]).lower(), []).append(match.span())
    return found


def disguise_word(text: str, places: Places, recipe: Recipe, seed: int, key: str) -> list[Edit]:
    """One edit for each place, or none if the recipe leaves the word as it is or unreadable."""
    spellings = {text[start:end] for start, end in places}
    results = {word: obfuscate(word, recipe, seed=seed, key=key, rate=1) for word in spellings}
    if not all(new.edits and is_readable(word, new.text) for word, new in results.items()):
        return []
    return [
        Edit(start, end, (new := results[text[start:end]]).text, new.edits[0].rules)
        for start, end in places
    ]


def is_readable(word: str, disguised: str) -> bool:
    """A disguise keeps a letter, and shows at least half as many characters as the word has."""
    shown = _HIDDEN.sub("", disguised)
    return _has_letter(shown) and 2 * len(shown) >= len(normalised(word))


def _has_letter(text: str) -> bool:
    return any(map(str.isalpha, normalize("NFKD", text)))
