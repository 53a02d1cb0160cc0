"""Hangul syllables as letters, and back.

Letters are the ones people type alone (ㄱ, ㅏ: the compatibility jamo); "no final" is "".
Everything here is fixed by Unicode's stability policy, so no version of Python differs.
"""

import re
from itertools import product
from typing import TypeAlias
from unicodedata import normalize

Letters: TypeAlias = tuple[str, str, str]
"""The initial, the vowel and the final of a syllable."""

INITIALS = tuple("ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ")
VOWELS = tuple("ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ")
FINALS = ("", *"ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ")
SYLLABLES = "".join(map(chr, range(ord("가"), ord("힣") + 1)))
HANGUL = "가-힣ㄱ-ㅣ\u1100-\u11ff"
"""Syllables and letters, composed or not, as ranges for a character class."""

LETTERS_OF: dict[str, Letters] = dict(
    zip(SYLLABLES, product(INITIALS, VOWELS, FINALS), strict=True)
)
SYLLABLE_OF: dict[Letters, str] = dict(zip(LETTERS_OF.values(), LETTERS_OF, strict=True))

CLUSTERS = {
    "ㄳ": ("ㄱ", "ㅅ"),
    "ㄵ": ("ㄴ", "ㅈ"),
    "ㄶ": ("ㄴ", "ㅎ"),
    "ㄺ": ("ㄹ", "ㄱ"),
    "ㄻ": ("ㄹ", "ㅁ"),
    "ㄼ": ("ㄹ", "ㅂ"),
    "ㄽ": ("ㄹ", "ㅅ"),
    "ㄾ": ("ㄹ", "ㅌ"),
    "ㄿ": ("ㄹ", "ㅍ"),
    "ㅀ": ("ㄹ", "ㅎ"),
    "ㅄ": ("ㅂ", "ㅅ"),
}
FINALS_BY_SOUND = {
    "ㄱ": "ㄱㄲㅋㄳㄺ",
    "ㄴ": "ㄴㄵㄶ",
    "ㄷ": "ㄷㅅㅆㅈㅊㅌㅎ",
    "ㄹ": "ㄹㄼㄽㄾㅀ",
    "ㅁ": "ㅁㄻ",
    "ㅂ": "ㅂㅍㅄㄿ",
    "ㅇ": "ㅇ",
}
"""The seven sounds that can end a word, each with the finals that are read so."""
SOUND_OF_FINAL = {final: sound for sound, finals in FINALS_BY_SOUND.items() for final in finals}

KEY_OF_LETTER = dict(
    zip(
        "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡㅃㅉㄸㄲㅆㅒㅖ",
        "qwertyuiopasdfghjklzxcvbnmQWERTOP",
        strict=True,
    )
)
"""The standard two-set keyboard. A cluster or a compound vowel is two keys."""
_COMPOUND_VOWELS = {
    "ㅘ": "ㅗㅏ",
    "ㅙ": "ㅗㅐ",
    "ㅚ": "ㅗㅣ",
    "ㅝ": "ㅜㅓ",
    "ㅞ": "ㅜㅔ",
    "ㅟ": "ㅜㅣ",
    "ㅢ": "ㅡㅣ",
}
_KEYS = KEY_OF_LETTER | {
    letter: KEY_OF_LETTER[parts[0]] + KEY_OF_LETTER[parts[1]]
    for letter, parts in (*CLUSTERS.items(), *_COMPOUND_VOWELS.items())
}

_DECOMPOSED_SYLLABLE = (
    f"(?:[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?|[{SYLLABLES[::28]}][\u11a8-\u11c2])"
)
_DECOMPOSED_RUN = re.compile(f"{_DECOMPOSED_SYLLABLE}++")
_split_at_composed_runs = re.compile("([가-힣]+)").split
_split_at_any_runs = re.compile(f"((?:{_DECOMPOSED_SYLLABLE}|[가-힣])++)").split

has_hangul = re.compile(f"[{HANGUL}]").search
has_conjoining_letters = re.compile("[\u1100-\u11ff]").search


def compose_syllables(text: str) -> str:
    """Compose decomposed (NFD) syllables and, unlike NFC, touch nothing else."""
    return _DECOMPOSED_RUN.sub(lambda run: normalize("NFC", run[0]), text)


def split_at_runs(text: str) -> list[str]:
    """Cut `text` so that the odd pieces are its runs of syllables, composed or not."""
    return (_split_at_any_runs if has_conjoining_letters(text) else _split_at_composed_runs)(text)


def keystrokes(text: str) -> str:
    """What typing `text` gives when the keyboard is left in English: 바보 is qkqh."""
    letters = (letter for each in text for letter in LETTERS_OF.get(each, each))
    return "".join(_KEYS.get(letter, letter) for letter in letters)


def with_final(syllable: str, final: str) -> str:
    initial, vowel, _ = LETTERS_OF[syllable]
    return SYLLABLE_OF[initial, vowel, final]
