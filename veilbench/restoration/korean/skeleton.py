"""Which letters sound alike, and what is left of a syllable when they are taken as one."""

from itertools import product

from veilbench.obfuscation.korean.letters import GLIDED_VOWELS, STRONGER_INITIALS
from veilbench.text.hangul import FINALS_BY_SOUND, LETTERS_OF, SOUND_OF_FINAL, SYLLABLE_OF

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


_VOWEL_GROUPS = ("ㅏㅑㅘ", "ㅓㅕㅝ", "ㅗㅛ", "ㅜㅠ", "ㅡㅢㅣㅟ", "ㅐㅔㅒㅖㅙㅚㅞ")
NEAR_VOWELS = {vowel: group for group in _VOWEL_GROUPS for vowel in group}
NEAR_INITIALS = {
    initial: plain + strong
    for plain, strong in STRONGER_INITIALS.items()
    for initial in plain + strong
}


def sound_alikes(syllable: str) -> list[str]:
    """The syllables that are heard much like this one, which is among them."""
    initial, vowel, final = LETTERS_OF[syllable]
    finals = FINALS_BY_SOUND[SOUND_OF_FINAL[final]] if final else ["", *"ㄱㅂㅅ"]
    vowels = NEAR_VOWELS[vowel] + "ㅠ" * (vowel in "ㅕㅣ")
    letters = product(NEAR_INITIALS.get(initial, initial), vowels, finals)
    return [SYLLABLE_OF[each] for each in letters]
