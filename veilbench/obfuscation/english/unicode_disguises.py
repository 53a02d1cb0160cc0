"""Disguises that rely on characters outside ASCII."""

from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

from veilbench.obfuscation.english.techniques import letter_swapper
from veilbench.text.randomness import Draw

_LINES = Path(__file__).with_name("confusables.txt").read_text("utf-8").splitlines()
CONFUSABLES = {line[0]: line.split()[1:] for line in _LINES if not line.startswith("#")}
EMOJI = {
    "a": ["🅰️"],
    "b": ["🅱️"],
    "c": ["©️"],
    "e": ["📧"],
    "i": ["ℹ️"],
    "m": ["Ⓜ️"],
    "o": ["🅾️", "⭕"],
    "p": ["🅿️"],
    "r": ["®️"],
    "s": ["💲"],
    "t": ["✝️"],
    "u": ["⛎"],
    "x": ["❌"],
}
_INVISIBLE = "\u200b\u200c\u200d\u2060"

# Where each alphabet's A and a are: full-width, circled, and five mathematical ones without gaps.
_FONT_STARTS = (
    (0xFF21, 0xFF41),
    (0x24B6, 0x24D0),
    *((start, start + 26) for start in (0x1D400, 0x1D4D0, 0x1D56C, 0x1D5D4, 0x1D670)),
)
_FONTS = [
    {
        ord(letter): start + offset
        for start, alphabet in ((upper, ascii_uppercase), (lower, ascii_lowercase))
        for offset, letter in enumerate(alphabet)
    }
    for upper, lower in _FONT_STARTS
]

use_homoglyphs = letter_swapper(CONFUSABLES, 0.6)
use_emoji = letter_swapper(EMOJI | {key.upper(): found for key, found in EMOJI.items()}, 0.3)


def use_font(word: str, draw: Draw) -> str:
    return word.translate(_FONTS[draw() % len(_FONTS)])


def insert_zero_width(word: str, draw: Draw) -> str:
    """One invisible character inside the word, or one between every two letters."""
    invisible = _INVISIBLE[draw() % len(_INVISIBLE)]
    if len(word) < 3 or draw() % 2:
        return invisible.join(word)
    cut = draw() % (len(word) - 1) + 1
    return word[:cut] + invisible + word[cut:]
