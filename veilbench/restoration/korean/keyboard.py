"""Korean typed with the keyboard left in its Latin layout: qkqh for 바보."""

import re
from collections.abc import Iterator

from veilbench.text.hangul import CLUSTERS, FINALS, INITIALS, KEY_OF_LETTER, SYLLABLE_OF, keystrokes

_LETTER_OF_KEY = str.maketrans(
    {key.upper(): letter for letter, key in KEY_OF_LETTER.items()}
    | {key: letter for letter, key in KEY_OF_LETTER.items()}
)
JOINED = {keystrokes(one).translate(_LETTER_OF_KEY): one for one in (*"ㅘㅙㅚㅝㅞㅟㅢ", *CLUSTERS)}
"""The letter that two keys make together."""

INITIAL = f"[{''.join(INITIALS)}]"
VOWEL = "|".join([*list(JOINED)[:7], "[ㅏ-ㅣ]"])
_FINAL = "|".join([*list(JOINED)[7:], f"[{''.join(FINALS)}]"])
_SYLLABLE = re.compile(f"({INITIAL})({VOWEL})(?:({_FINAL})(?![ㅏ-ㅣ]))?")
_LATIN_WORD = re.compile(r"(?<![A-Za-z0-9_])([A-Za-z]{2,30}?)(z{2,30})?(?![A-Za-z0-9_])")


def typed_words(text: str) -> Iterator[tuple[int, int, str]]:
    """Each Latin word whose keys make whole syllables in the Korean layout, and those."""
    for word in _LATIN_WORD.finditer(text):
        typed = _SYLLABLE.sub(_composed, word[1].translate(_LETTER_OF_KEY))
        if min(typed) >= "가":
            yield word.start(), word.end(), typed + "ㅋ" * len(word[2] or "")


def _composed(keys: re.Match[str]) -> str:
    initial, vowel, final = (JOINED.get(part, part) for part in keys.groups(""))
    return SYLLABLE_OF[initial, vowel, final]
