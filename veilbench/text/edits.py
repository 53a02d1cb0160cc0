"""Every change to a text is an edit, and the edits replay to the output exactly."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

FORMULA_STARTS = ("=", "+", "-", "@")


class Edit(NamedTuple):
    """Replace the code points `start:end` of the original; `rules` names what did it, in order."""

    start: int
    end: int
    text: str
    rules: tuple[str, ...]


class EditedText(NamedTuple):
    """A changed text, with the sorted, non-overlapping edits that made it from the original."""

    text: str
    edits: tuple[Edit, ...]


def apply_edits(original: str, edits: Iterable[Edit]) -> str:
    pieces: list[str] = []
    position = 0
    for start, end, text, _ in edits:
        if not position <= start <= end <= len(original):
            raise ValueError(f"edit {start}:{end} is out of order, overlaps or is out of range")
        pieces += original[position:start], text
        position = end
    pieces.append(original[position:])
    return "".join(pieces)


def becomes_formula(original: str, text: str) -> bool:
    """Whether a spreadsheet would run `text` as a formula, though it would not run `original`."""
    return text.lstrip().startswith(FORMULA_STARTS) and not original.lstrip().startswith(
        FORMULA_STARTS
    )


def edited(original: str, edits: Sequence[Edit]) -> EditedText:
    """Apply `edits`, less any leading ones that would turn the text into a spreadsheet formula."""
    text = apply_edits(original, edits)
    while becomes_formula(original, text):
        edits = edits[1:]
        text = apply_edits(original, edits)
    return EditedText(text, tuple(edits))
