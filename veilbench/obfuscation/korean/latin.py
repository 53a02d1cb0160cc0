"""Rule 12: respell part of a word by sound, in Latin letters."""

from functools import cache

from veilbench.obfuscation.korean.rewriter import Rewriter
from veilbench.obfuscation.korean.shapes import UPRIGHT_VOWELS
from veilbench.obfuscation.korean.tables import SOUND_ALIKES
from veilbench.text.hangul import INITIALS, LETTERS_OF, SOUND_OF_FINAL, VOWELS
from veilbench.text.randomness import Draw, below

# The Revised Romanization of Korean, one syllable at a time.
_INITIALS = "g,kk,n,d,tt,r,m,b,pp,s,ss,,j,jj,ch,k,t,p,h"
_VOWELS = "a,ae,ya,yae,eo,e,yeo,ye,o,wa,wae,oe,yo,u,wo,we,wi,yu,eu,ui,i"
_FINAL_SOUNDS = {"ㄱ": "k", "ㄴ": "n", "ㄷ": "t", "ㄹ": "l", "ㅁ": "m", "ㅂ": "p", "ㅇ": "ng"}

LATIN_INITIALS = dict(zip(INITIALS, _INITIALS.split(","), strict=True))
LATIN_VOWELS = dict(zip(VOWELS, _VOWELS.split(","), strict=True))
LATIN_FINALS = {"": ""} | {final: _FINAL_SOUNDS[sound] for final, sound in SOUND_OF_FINAL.items()}


@cache  # at most one entry for each of the 11,172 syllables
def latin_spellings(syllable: str) -> tuple[str, ...]:
    """The whole syllable, then its initial alone (게 as gㅔ), then like-sounding English words."""
    initial, vowel, final = LETTERS_OF[syllable]
    spellings = [LATIN_INITIALS[initial] + LATIN_VOWELS[vowel] + LATIN_FINALS[final]]
    if initial != "ㅇ" and vowel in UPRIGHT_VOWELS and not final:
        spellings.append(LATIN_INITIALS[initial] + vowel)
    return (*spellings, *SOUND_ALIKES.get(syllable, ()))


def _romanise_partly(word: str, draw: Draw) -> str:
    """One syllable for certain, and each of the others one time in three."""
    pieces = list(word)
    positions = [position for position, piece in enumerate(word) if piece in LETTERS_OF]
    certain = positions[below(draw, len(positions))]
    for position in positions:
        if position == certain or draw() % 3 == 0:
            spellings = latin_spellings(word[position])
            pieces[position] = spellings[draw() % len(spellings)]
    return "".join(pieces)


LATIN = Rewriter(LETTERS_OF.keys().isdisjoint, _romanise_partly)
