"""Undo look-alikes without a dictionary, for text in a language that we lack."""

import re

from veilbench.restoration.engine import Restored, restored, unchanged
from veilbench.restoration.homoglyph.restorer import RULES
from veilbench.restoration.homoglyph.words import word_judge
from veilbench.text.edits import Edit
from veilbench.text.protected import blanked, untouchable_spans

_LATIN = "A-Za-z\xc0-\u024f\u1e00-\u1eff"
# Greek, Cyrillic and Armenian; full-width and mathematical letters
_OTHER = "\u0370-\u058f\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d6a3"
mixes_scripts = re.compile(f"[{_LATIN}][{_OTHER}]|[{_OTHER}][{_LATIN}]").search
_is_latin = re.compile(f"[{_LATIN}]+").fullmatch
_words = re.compile(r"[^\W\d_]{3,}").finditer
# Not fitted: no language mixes scripts in a word, but a slip between two keyboards can.
_CONFIDENCE = 0.95


def restore_twins(text: str) -> Restored:
    """In a word that is at least half Latin, replace the letters that look exactly like Latin."""
    if text.isascii() or not mixes_scripts(text):
        return unchanged(text)
    twin_of = word_judge().lookalikes.twin_of
    edits = []
    for match in _words(blanked(text, untouchable_spans(text))):
        word = match[0]
        new = "".join(map(twin_of, word))
        if _is_latin(new) and 0 < sum(map(str.__ne__, word, new)) <= len(word) / 2:
            edits.append(Edit(*match.span(), new, RULES))
    return restored(text, edits, [_CONFIDENCE] * len(edits))
