"""The kinds of disguise that are undone. KOTOX's 17 rules keep their numbers."""

from collections.abc import Sequence
from typing import TypeAlias

from veilbench.obfuscation.korean.rules import RULES

DISGUISED = 0
"""No rule, but the detector's output for whether there is any."""
LOOKALIKE, CROSS_SCRIPT, ROTATION, LATIN = range(9, 13)
SEMANTIC, SPACING, ANAGRAM, SYMBOLS, DROPPED_SPACES, RESPELLING = range(14, 20)
DETECTED = 20
"""The rules below this mark a whole sentence, and the detector judges them. The rest hit a word."""
INITIALS, DROPPED_VOWEL, KEYBOARD, FILLER, SPELLED_OUT, KNOWN_SPELLING = range(20, 26)
SPLIT_LETTERS, STRETCHING, SOUND_ALIKE, MIXED_SCRIPT, LOOSE_LETTER = range(26, 31)

NAMES = (
    "disguised",
    *(rule.name for rule in RULES),
    *("dropped_spaces", "respelling", "initials", "dropped_vowel", "keyboard", "filler"),
    *("spelled_out", "known_spelling", "split_letters", "stretching", "sound_alike"),
    *("mixed_script", "loose_letter"),
)

Prices: TypeAlias = Sequence[float]
"""What undoing each rule costs in one sentence, in nats, on top of the channel's own cost."""
