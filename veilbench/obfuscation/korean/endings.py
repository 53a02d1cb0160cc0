"""The particles and endings that rule 14 can carry over from a word to its translation."""

from itertools import product

from veilbench.obfuscation.korean.tables import read_rows
from veilbench.text.hangul import LETTERS_OF

_LISTS: dict[str, list[str]] = {}
for _name, *_endings in read_rows("endings"):
    _LISTS.setdefault(_name, []).extend(ending.strip("-") for ending in _endings)

VERB_ENDINGS = {
    base: frozenset(_LISTS[base])
    for base in ("하", "하-", "하ㄴ", "해", "했", "한", "할", "함", "합")
}
"""What may follow each base of a verb, named after that base of 하다; `하-` is the 으 base."""


def _particles() -> list[tuple[str, str]]:
    """Each thing that may follow a noun, as (after a consonant, after a vowel)."""
    particles = [(forms.split("/")[0], forms.split("/")[-1]) for forms in _LISTS["particle"]]
    for suffix, (after_consonant, after_vowel) in product(_LISTS["suffix"], list(particles)):
        ending = suffix + (after_consonant if LETTERS_OF[suffix[-1]][2] else after_vowel)
        particles.append((ending, ending))
    for base, endings in VERB_ENDINGS.items():
        particles += [(base[0] + ending,) * 2 for ending in sorted(endings)]
    return particles


def _form_after(final: str, forms: tuple[str, str]) -> str:
    # 으로 is the one particle that treats ㄹ as a vowel.
    return forms[not final or (final == "ㄹ" and forms[0].startswith("으로"))]


_PARTICLES = _particles()
_NOUN_ENDINGS = {
    final: {_form_after(final, forms): forms for forms in reversed(_PARTICLES)}
    for final in ("", "ㄹ", "ㄴ")
}


def _final_class(word: str) -> str:
    final = LETTERS_OF[word[-1]][2]
    return final if final in ("", "ㄹ") else "ㄴ"


def noun_endings(noun: str) -> dict[str, tuple[str, str]]:
    """What may follow `noun`, each with its two forms."""
    return _NOUN_ENDINGS[_final_class(noun)]


def attach(noun: str, forms: tuple[str, str]) -> str:
    """`noun` with the form of a particle that agrees with its last sound."""
    return noun + _form_after(_final_class(noun), forms)
