"""Find the terms that a user asked to keep as they are."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

from veilbench.text.edits import Edit
from veilbench.text.hangul import HANGUL

# Korean joins particles to a word, and words to each other, so Hangul never hides a boundary.
_JOINING = rf"[^\W_{HANGUL}]"
_starts = re.compile(rf"(?<!{_JOINING})\S|[{HANGUL}]").finditer
_is_inside_word = re.compile(rf"(?<={_JOINING}){_JOINING}").match


class KeptTerms:
    """Whole words and phrases, in any case, composed or not."""

    def __init__(self, terms: Iterable[str]) -> None:
        forms = {
            form for term in terms for form in (normalize("NFC", term), normalize("NFD", term))
        }
        self._folded = {form.casefold() for form in forms}
        self._lengths = sorted({*map(len, forms), *map(len, self._folded)})

    def spared_by(self, text: str, edits: Sequence[Edit]) -> list[bool]:
        """For each edit of `text`, whether it leaves every kept term alone."""
        covered = bytearray(len(text) + 1)
        inner_gaps: set[int] = set()
        for match in _starts(text):
            start = match.start()
            for length in self._lengths:
                end = start + length
                if end > len(text):
                    break
                if text[start:end].casefold() in self._folded and not _is_inside_word(text, end):
                    covered[start:end] = b"\1" * length
                    inner_gaps.update(range(start + 1, end))
        return [1 not in covered[start:end] and start not in inner_gaps for start, end, *_ in edits]
