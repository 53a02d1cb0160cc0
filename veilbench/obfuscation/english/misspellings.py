"""Disguises that drop, move or recase a word's own letters."""

from string import ascii_letters

from veilbench.obfuscation.english.techniques import letter_swapper
from veilbench.text.randomness import Draw

_NO_VOWELS = str.maketrans("", "", "aeiouAEIOU")
_flip_case = letter_swapper({letter: letter.swapcase() for letter in ascii_letters}, 0.5)


def drop_vowels(word: str, draw: Draw) -> str:
    """The first letter stays, and so does a word that would shrink to that."""
    rest = word[1:].translate(_NO_VOWELS)
    return word[0] + rest if rest else word


def swap_letters(word: str, draw: Draw) -> str:
    """Swap two different neighbours, inside the word where it is long enough."""
    last = len(word) - 1
    places = [at for at in range(1, last - 1) if word[at] != word[at + 1]]
    if not places:
        return word[:-2] + word[:-3:-1] if last > 1 else word
    at = places[draw() % len(places)]
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def mix_case(word: str, draw: Draw) -> str:
    """The first letter stays, since a capital there is no disguise."""
    return word[0] + _flip_case(word[1:], draw)


def reverse(word: str, draw: Draw) -> str:
    """A capital at the start stays at the start."""
    return word[::-1].capitalize() if word.istitle() else word[::-1]
