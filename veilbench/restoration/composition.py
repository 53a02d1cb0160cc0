"""Join the edits of two passes into edits of the original text."""

from veilbench.text.edits import Edit, EditedText, edited


def in_sequence(original: str, first: EditedText, second: EditedText) -> EditedText:
    """`first` edits `original`, and `second` edits its result. Edits that overlap become one."""
    if not first.edits or not second.edits:
        return second if second.edits else first
    # Both passes' edits, placed in the text between them, with how much each lengthens the text.
    placed = [(edit.start, edit.end, 1, edit) for edit in second.edits]
    shift = 0
    for edit in first.edits:
        placed.append((edit.start + shift, edit.start + shift + len(edit.text), 0, edit))
        shift += _growth(edit)
    groups: list[list[tuple[int, int, int, Edit]]] = []
    reach = -1
    for entry in sorted(placed):
        if entry[0] >= reach:
            groups.append([])
        groups[-1].append(entry)
        reach = max(reach, entry[1])
    edits = []
    shifts = [0, 0]
    for group in groups:
        start, end = group[0][0], max(entry[1] for entry in group)
        old_start, new_start = start - shifts[0], start + shifts[1]
        rules: dict[str, None] = {}
        for _, _, which, edit in sorted(group, key=lambda entry: entry[2]):
            shifts[which] += _growth(edit)
            rules.update(dict.fromkeys(edit.rules))
        text = second.text[new_start : end + shifts[1]]
        edits.append(Edit(old_start, end - shifts[0], text, tuple(rules)))
    return edited(original, edits)


def _growth(edit: Edit) -> int:
    return len(edit.text) - (edit.end - edit.start)
