"""Find the column that a user means, however its header is capitalised or spaced."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from veilbench.errors import VeilbenchError

# With "obfuscated" here, our own output is ambiguous, and its original is not picked by default.
TEXT_NAMES = (
    "text", "comment", "comments", "comment_text", "tweet", "message", "sentence", "obfuscated",
)  # fmt: skip
LABEL_NAMES = ("label", "labels", "toxic", "is_toxic")
_LISTED = 40


def folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


def listed(values: Iterable[object]) -> str:
    """Values for a message, cut short because a misread file can make them huge."""
    shown = [repr(value)[:60] for value in values]
    more = f" and {len(shown) - _LISTED} more" if len(shown) > _LISTED else ""
    return ", ".join(shown[:_LISTED]) + more


def matching_columns(names: Iterable[str], wanted: str) -> list[str]:
    known = list(names)
    return [name for name in known if name == wanted] or [
        name for name in known if folded(name) == folded(wanted)
    ]


def find_column(
    names: Sequence[str],
    wanted: str | None,
    *,
    option: str = "--column",
    usual: Sequence[str] = TEXT_NAMES,
) -> str:
    """The one of `names` that is `wanted` or, with no wish, the only one with a `usual` name."""
    if wanted is None:
        found = [name for name in names if folded(name) in usual]
        if len(found) != 1:
            raise VeilbenchError(f"Choose a column with {option}. Columns: {listed(names)}.")
        return found[0]
    found = matching_columns(names, wanted)
    if not found:
        raise VeilbenchError(f"There is no column {wanted!r} ({option}). Columns: {listed(names)}.")
    if len(found) > 1:
        raise VeilbenchError(
            f"{option} {wanted!r} fits {len(found)} columns: {listed(found)}. Rename all but one."
        )
    return found[0]


def require_distinct(names: Sequence[str]) -> None:
    if repeated := sorted(name for name, count in Counter(names).items() if count > 1):
        raise VeilbenchError(
            f"More than one column is named {listed(repeated)}, which only CSV and TSV can hold. "
            "Rename them."
        )
