"""What is left of a syllable that the sound rules cannot change much."""

from veilbench.obfuscation.korean.letters import GLIDED_VOWELS, STRONGER_INITIALS
from veilbench.text.hangul import LETTERS_OF, SYLLABLE_OF

PLAIN_INITIAL = {strong: plain for plain, group in STRONGER_INITIALS.items() for strong in group}
PLAIN_VOWEL = (
    {glided: plain for plain, group in GLIDED_VOWELS.items() for glided in group}
    | dict.fromkeys("ㅐㅖㅒ", "ㅔ")
    | dict.fromkeys("ㅙㅞ", "ㅚ")
)

_SKELETONS = {
    ord(syllable): SYLLABLE_OF[
        PLAIN_INITIAL.get(initial, initial), PLAIN_VOWEL.get(vowel, vowel), ""
    ]
    for syllable, (initial, vowel, _) in LETTERS_OF.items()
}


def skeleton(text: str) -> str:
    """`text` without finals, glides or strengthened initials: 쥔쨔 and 진짜 both give 지자."""
    return text.translate(_SKELETONS)
