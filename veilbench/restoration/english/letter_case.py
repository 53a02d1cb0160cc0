"""Tell dUmB from iPhone, and give a restored word the capitals of its disguise."""

import re

from veilbench.obfuscation.english.words import match_case
from veilbench.restoration.english.vocabulary import vocabulary

_RISES = re.compile("[a-z][A-Z]").findall
_HUMPS = re.compile("[A-Z]+(?![a-z])|[A-Z]?[a-z]+").findall
_ACRONYM_WITH_ENDING = re.compile("[A-Z]+(?:s|es|ed|ing)|LaTeX").fullmatch
_is_camel_case = re.compile("[A-Z][a-z]+[A-Z][a-z]{2,}").fullmatch
_NAME_PREFIXES = frozenset({"e", "i", "m", "mc", "mac", "de", "di", "du", "la", "le", "van"})


def is_regular(word: str) -> bool:
    return word[1:] == word[1:].lower() or word.isupper() or bool(_ACRONYM_WITH_ENDING(word))


def oddity(word: str) -> float:
    """What the irregular capitals of a known word cost if they are no disguise."""
    words = vocabulary()
    if word.lower() not in words.dictionary and word.lower() not in words.watched:
        return 0.0
    if len(_RISES(word)) > 1:
        return 12.0
    humps = [hump.lower() for hump in _HUMPS(word)]
    if len(word) < 4:
        return 4.5
    could_be_name = (
        bool(_is_camel_case(word)) or humps[0] in _NAME_PREFIXES or words.plain.issuperset(humps)
    )
    return 2.9 if could_be_name else 10.0


def cased_like(written: str, word: str) -> str:
    if written.islower():
        return word
    letters = "".join(filter(str.isalpha, written))
    if len(letters) > 1 and letters.isupper():
        return word.upper()
    return match_case(written[0], word)
