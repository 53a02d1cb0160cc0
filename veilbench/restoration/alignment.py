"""Recover edits from a method that only returns a string."""

from math import ceil

from rapidfuzz.distance import Levenshtein

from veilbench.text.edits import Edit

# Alignment is quadratic, so a long text is aligned a window at a time.
_WINDOW = 4096


def edits_between(before: str, after: str, rule: str) -> list[Edit]:
    """Small edits, all named `rule`, that turn `before` into exactly `after`."""
    changes: list[list[int]] = []
    source = target = 0
    while before != after and (source < len(before) or target < len(after)):
        old_left, new_left = len(before) - source, len(after) - target
        share = min(1, _WINDOW / max(old_left, new_left))
        old = before[source : source + ceil(old_left * share)]
        new = after[target : target + ceil(new_left * share)]
        steps = Levenshtein.opcodes(old, new).as_list()
        if share < 1:
            # The windows end at unrelated places, so their second halves are aligned again.
            steps = [step for step in steps if step[1] + step[3] <= _WINDOW // 2]
        for tag, start, end, new_start, new_end in steps:
            if tag == "equal":
                continue
            if changes and changes[-1][1::2] == [source + start, target + new_start]:
                changes[-1][1::2] = source + end, target + new_end
            else:
                changes.append([source + start, source + end, target + new_start, target + new_end])
        source, target = source + steps[-1][2], target + steps[-1][4]
    return [Edit(start, end, after[first:last], (rule,)) for start, end, first, last in changes]
