"""Read labels as toxic or not, whether a user's column holds them or their model answers them."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache, lru_cache

from veilbench.errors import VeilbenchError, listed
from veilbench.models.labels import toxic_outputs

_YES_OR_NO = {"1": 1, "true": 1, "yes": 1, "0": 0, "false": 0, "no": 0}
_NO_LABEL = {"nan", "null", "n/a", "#n/a"}


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """The form in which labels and column names are compared."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


def binary_labels(
    values: Sequence[object],
    toxic: Collection[object] | None = None,
    names: Sequence[str] | None = None,
    *,
    option: str = "--toxic-value",
) -> list[int | None]:
    """1 for toxic, 0 for harmless and None for an empty cell.

    `toxic` lists the values that mean toxic. `names` says what class numbers stand for.
    """
    name_of = {str(number): name for number, name in enumerate(names or ())}
    if names:
        name_of["-1"] = ""  # What the Hub puts for a row with no label.

    def spelling(value: object) -> str:
        text = "" if value is None else str(value).strip()
        with suppress(ValueError):
            text = f"{float(text.replace(',', '.')):.15g}"
        text = name_of.get(text, text)
        plain = text if text.startswith("-") else folded(text)
        return "" if plain in _NO_LABEL else plain

    spelling_of = cache(spelling)
    spellings = [spelling_of(None if value is None else str(value)) for value in values]
    present = sorted(set(spellings) - {""})
    if toxic:
        chosen = set(map(spelling, toxic))
        if absent := sorted(chosen - {*present, *map(spelling, names or ())}):
            raise VeilbenchError(
                f"No row has the label {listed(absent)} ({option}). Choose from: {listed(present)}."
            )
    else:
        chosen = _recognised_as_toxic(present, option)
    return [int(label in chosen) if label else None for label in spellings]


def _recognised_as_toxic(present: list[str], option: str) -> set[str]:
    if set(present) <= set(_YES_OR_NO):
        return {label for label in present if _YES_OR_NO[label]}
    # With one label of each kind added, every other has to be recognised on its own.
    labels = [*present, "toxic", "neutral"]
    try:
        return {labels[index] for index in toxic_outputs(labels, None, multi_label=False)}
    except VeilbenchError:
        raise VeilbenchError(
            f"Cannot tell which of the labels mean toxic. Name each with {option}. "
            f"Choose from: {listed(present)}."
        ) from None
