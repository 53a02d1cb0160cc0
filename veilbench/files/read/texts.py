"""Take the texts and keys out of a batch, refusing a bad one by its row number."""

from veilbench.errors import VeilbenchError, listed
from veilbench.files.batch import Batch, to_cell
from veilbench.text.limits import MAX_TEXT_BYTES, check_text
from veilbench.text.normal_forms import normalised


def texts_in(batch: Batch, column: str, first_row: int) -> list[str | None]:
    values = batch.values(column)
    # Rows need a closer look only if one is no string, or could be too long in UTF-8.
    if set(map(type, values)) == {str} and 4 * max(map(len, values)) <= MAX_TEXT_BYTES:
        return values
    for row, value in enumerate(values, first_row):
        if isinstance(value, dict):
            inside = listed(f"{column}.{key}" for key in value)
            raise VeilbenchError(f"Row {row} of {column!r} is an object. Choose from: {inside}.")
        if value is not None:
            check_text(value, f"Row {row} of {column!r}")
    return [None if value is None else str(value) for value in values]


def keys_in(batch: Batch, column: str, first_row: int) -> list[str]:
    """As strings, so that the id 7 draws the same in a CSV file and in a Parquet file."""
    keys = [normalised(to_cell(value)).strip() for value in batch.values(column)]
    if "" in keys:
        raise VeilbenchError(
            f"Row {first_row + keys.index('')} has no id in {column!r}. "
            "Fill it in, or leave out --id-column."
        )
    return keys
