"""Rules 1, 2, 3 and 6: one letter of a syllable is swapped, whatever stands around it."""

from itertools import product

from veilbench.obfuscation.korean.tables import Alternatives
from veilbench.text.hangul import FINALS, FINALS_BY_SOUND, INITIALS, SYLLABLE_OF, VOWELS

STRONGER_INITIALS = {"ㄱ": "ㄲㅋ", "ㄷ": "ㄸㅌ", "ㅂ": "ㅃㅍ", "ㅅ": "ㅆ", "ㅈ": "ㅉㅊ"}
MERGED_VOWELS = {"ㅐ": "ㅔ", "ㅔ": "ㅐ", "ㅚ": "ㅙㅞ", "ㅙ": "ㅚㅞ", "ㅞ": "ㅚㅙ"}
GLIDED_VOWELS = {"ㅏ": "ㅑㅘ", "ㅓ": "ㅕㅝ", "ㅗ": "ㅛ", "ㅜ": "ㅠ", "ㅡ": "ㅢ", "ㅣ": "ㅟ"}
MERGED_FINALS = {
    final: group.replace(final, "")
    for group in FINALS_BY_SOUND.values()
    for final in group
    if len(group) > 1
}


def _swap_letter(position: int, swaps: dict[str, str]) -> Alternatives:
    """Every syllable that has a key of `swaps` at `position`, with what it can become."""

    def syllables_with(letter: str) -> list[str]:
        choices = [INITIALS, VOWELS, FINALS]
        choices[position] = (letter,)
        return [SYLLABLE_OF[letters] for letters in product(choices[0], choices[1], choices[2])]

    having = {letter: syllables_with(letter) for letter in set(swaps).union(*swaps.values())}
    table: Alternatives = {}
    for letter, others in swaps.items():
        alternatives = zip(*(having[other] for other in others), strict=True)
        table.update(zip(having[letter], alternatives, strict=True))
    return table


INITIAL_REPLACEMENTS = _swap_letter(0, STRONGER_INITIALS)
VOWEL_REPLACEMENTS = _swap_letter(1, MERGED_VOWELS)
VOWEL_INSERTIONS = _swap_letter(1, GLIDED_VOWELS)
FINAL_REPLACEMENTS = _swap_letter(2, MERGED_FINALS)
