"""Cut a disguised text into plain and edited stretches, for a page to mark."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from veilbench.text.edits import Edit

_SHOWN_CHARACTERS = 600
_LEAD_IN = 100


class Stretch(NamedTuple):
    before: str
    after: str
    rules: tuple[str, ...] = ()
    """Empty outside an edit."""


def stretches(original: str, edits: Sequence[Edit]) -> Iterator[Stretch]:
    """A long text is shown from just before its first edit."""
    position = 0
    if edits and len(original) > _SHOWN_CHARACTERS and edits[0].start > _LEAD_IN:
        position = edits[0].start - _LEAD_IN
        yield Stretch("…", "…")
    end = position + _SHOWN_CHARACTERS
    for edit in edits:
        if edit.start > end:
            break
        yield _plain(original[position : edit.start])
        yield Stretch(original[edit.start : edit.end], _visible(edit.text), edit.rules)
        position = edit.end
    yield _plain(original[position:end] + ("…" if max(position, end) < len(original) else ""))


def _plain(text: str) -> Stretch:
    return Stretch(text, text)


def _visible(text: str) -> str:
    return "".join(f"‹U+{ord(c):04X}›" if unicodedata.category(c) == "Cf" else c for c in text)
