"""A user's own disguised tweets, with a person's restoration and label for each."""

from pathlib import Path
from typing import NamedTuple

from veilbench.errors import VeilbenchError
from veilbench.files.options import ReadOptions
from veilbench.files.read.table import Wanted, read_columns
from veilbench.models.label_values import binary_labels
from veilbench.text.limits import check_text


class Annotated(NamedTuple):
    text: list[str]
    original: list[str]
    label: list[int]


def read_annotated(
    path: Path, options: ReadOptions | None = None, toxic_values: tuple[str, ...] = ()
) -> Annotated:
    needs = "--annotated needs text, original and label"
    wanted = [Wanted(name, needs) for name in Annotated._fields]
    texts, originals, labels = (found.values for found in read_columns(path, wanted, options))
    rows = Annotated([], [], [])
    lines = zip(texts, originals, binary_labels(labels, toxic_values), strict=True)
    for number, (text, original, label) in enumerate(lines, 1):
        if not text and not original and label is None:
            continue
        if not text or not original or label is None:
            raise VeilbenchError(f"Row {number} of {path} has an empty cell. Fill or remove it.")
        rows.text.append(check_text(text, f"The text in row {number} of {path}"))
        rows.original.append(check_text(original, f"The original in row {number} of {path}"))
        rows.label.append(label)
    if not rows.text:
        raise VeilbenchError(f"{path} has no rows.")
    return rows
