"""Join the edits of several passes into edits of the original text."""

from math import prod
from typing import NamedTuple

from veilbench.restoration.engine import Engine, Restored, restored
from veilbench.text.edits import Edit

MOST_PASSES = 5


class _Placed(NamedTuple):
    """An edit of pass 0 or 1, and where it lies in the text between the two passes."""

    start: int
    end: int
    which: int
    edit: Edit
    confidence: float | None


def until_stable(restore_once: Engine, text: str) -> Restored:
    """Repeat a pass until it finds nothing more, so that restoring twice equals restoring once."""
    result = latest = restore_once(text)
    for _ in range(MOST_PASSES - 1):
        if not latest.edits:
            break
        latest = restore_once(result.text)
        result = in_sequence(text, result, latest)
    return result


def in_sequence(original: str, first: Restored, second: Restored) -> Restored:
    """`first` edits `original`, and `second` edits its result.

    Edits that overlap become one, which is right only if all of them are.
    """
    if not first.edits or not second.edits:
        return second if second.edits else first
    edits, confidences = [], []
    shifts = [0, 0]
    for group in _overlapping(first, second):
        start, end = group[0].start, max(placed.end for placed in group)
        old_start, new_start = start - shifts[0], start + shifts[1]
        rules: dict[str, None] = {}
        for placed in sorted(group, key=lambda placed: placed.which):
            shifts[placed.which] += _growth(placed.edit)
            rules.update(dict.fromkeys(placed.edit.rules))
        text = second.text[new_start : end + shifts[1]]
        edits.append(Edit(old_start, end - shifts[0], text, tuple(rules)))
        known = [placed.confidence for placed in group if placed.confidence is not None]
        confidences.append(prod(known) if len(known) == len(group) else None)
    result = restored(original, edits, confidences)
    result.language = first.language or second.language
    return result


def _overlapping(first: Restored, second: Restored) -> list[list[_Placed]]:
    every = [
        _Placed(edit.start, edit.end, 1, edit, confidence)
        for edit, confidence in zip(second.edits, second.confidences, strict=True)
    ]
    shift = 0
    for edit, confidence in zip(first.edits, first.confidences, strict=True):
        start = edit.start + shift
        every.append(_Placed(start, start + len(edit.text), 0, edit, confidence))
        shift += _growth(edit)
    groups: list[list[_Placed]] = []
    reach = -1
    for placed in sorted(every, key=lambda placed: placed[:4]):
        if placed.start >= reach:
            groups.append([])
        groups[-1].append(placed)
        reach = max(reach, placed.end)
    return groups


def _growth(edit: Edit) -> int:
    return len(edit.text) - (edit.end - edit.start)
