"""Rule 4: spell a word as it is said, by the Standard Pronunciation rules (표준 발음법).

Numbers in comments are the articles of that standard. What depends on a word's make-up rather
than on its letters comes from the list in `data/pronunciations.txt`.
"""

import re

from veilbench.obfuscation.korean.junctions import FORWARD_LIAISON, Junctions
from veilbench.obfuscation.korean.tables import read_rows
from veilbench.text.hangul import (
    CLUSTERS,
    FINALS,
    INITIALS,
    LETTERS_OF,
    SOUND_OF_FINAL,
    SYLLABLE_OF,
    VOWELS,
)

_TENSE = {"ㄱ": "ㄲ", "ㄷ": "ㄸ", "ㅂ": "ㅃ", "ㅅ": "ㅆ", "ㅈ": "ㅉ"}
_ASPIRATED = {"ㄱ": "ㅋ", "ㄷ": "ㅌ", "ㅂ": "ㅍ", "ㅈ": "ㅊ"}
_NASAL = {"ㄱ": "ㅇ", "ㄷ": "ㄴ", "ㅂ": "ㅁ"}
_BEFORE_H = {"ㅎ": "", "ㄶ": "ㄴ", "ㅀ": "ㄹ"}
_AT_THE_END = {"": ""} | SOUND_OF_FINAL  # 9-11


def _meet(final: str, initial: str) -> tuple[str, str]:
    """How a final and the next initial are said together."""
    if initial == "ㅇ":  # 12.4, 13, 14
        return ("", "ㅇ") if final == "ㅎ" else FORWARD_LIAISON.get((final, "ㅇ"), (final, "ㅇ"))
    if final in _BEFORE_H and initial in "ㄱㄷㅈㅅ":  # 12.1, 12.2
        return _BEFORE_H[final], _ASPIRATED.get(initial, "ㅆ")
    sound = _AT_THE_END[final]
    if initial == "ㅎ":  # 12.1, notes
        if final in ("ㄵ", "ㄺ", "ㄼ"):
            return CLUSTERS[final][0], _ASPIRATED[CLUSTERS[final][1]]
        return ("", _ASPIRATED[sound]) if sound in _NASAL else (sound, initial)
    if (final, initial) == ("ㄺ", "ㄱ"):  # 11, proviso
        return "ㄹ", "ㄲ"
    if initial in _TENSE and (sound in _NASAL or final in ("ㄵ", "ㄻ", "ㄼ", "ㄾ")):  # 23-25
        return sound, _TENSE[initial]
    if (sound, initial) in (("ㄴ", "ㄹ"), ("ㄹ", "ㄴ")):  # 20
        return "ㄹ", "ㄹ"
    if initial == "ㄹ" and sound not in ("", "ㄹ"):  # 19
        initial = "ㄴ"
    return (_NASAL.get(sound, sound) if initial in "ㄴㅁ" else sound), initial  # 18


_JUNCTIONS: Junctions = {
    (final, initial): said
    for final in FINALS
    for initial in INITIALS
    if (said := _meet(final, initial)) != (final, initial)
}
# 12.1 and 17: before the suffixes 이 and 히, and their contractions 여 and 혀.
_PALATAL_JUNCTIONS: Junctions = _JUNCTIONS | {
    ("ㄷ", "ㅇ"): ("", "ㅈ"),
    ("ㅌ", "ㅇ"): ("", "ㅊ"),
    ("ㄾ", "ㅇ"): ("ㄹ", "ㅊ"),
    ("ㄷ", "ㅎ"): ("", "ㅊ"),
    ("ㅈ", "ㅎ"): ("", "ㅊ"),
}
_JUNCTIONS_BEFORE = {
    vowel: _PALATAL_JUNCTIONS if vowel in "ㅣㅕ" else _JUNCTIONS for vowel in VOWELS
}
_VOWELS_SAID = {  # 5, provisos
    **{(initial, "ㅕ"): "ㅓ" for initial in "ㅈㅉㅊ"},
    **{(initial, "ㅖ"): "ㅔ" for initial in INITIALS if initial not in "ㅇㄹ"},
    **{(initial, "ㅢ"): "ㅣ" for initial in INITIALS if initial != "ㅇ"},
}

IRREGULAR = {row[0]: row[1] for row in read_rows("pronunciations")}
_IRREGULAR = re.compile("|".join(sorted(IRREGULAR, key=len, reverse=True)))


def pronounce(word: str) -> str:
    """`word` is a run of composed syllables; the result has as many."""
    if _IRREGULAR.search(word):
        word = _IRREGULAR.sub(lambda match: IRREGULAR[match[0]], word)
    said = []
    initial = vowel = final = ""
    for syllable in word:
        next_initial, next_vowel, next_final = LETTERS_OF[syllable]
        if final:
            if syllable == "없":  # 15: a word of its own, so the final before it ends a word
                final = _AT_THE_END[final]
            if changed := _JUNCTIONS_BEFORE[next_vowel].get((final, next_initial)):
                final, next_initial = changed
        if vowel:
            said.append(SYLLABLE_OF[initial, vowel, final])
        initial, final = next_initial, next_final
        vowel = _VOWELS_SAID.get((initial, next_vowel), next_vowel)
    said.append(SYLLABLE_OF[initial, vowel, _AT_THE_END[final]])
    return "".join(said)
