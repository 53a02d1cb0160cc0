"""Find the column that a user means, however its header is capitalised or spaced."""

from collections import Counter
from collections.abc import Iterable, Sequence

from veilbench.errors import VeilbenchError, listed
from veilbench.models.label_values import folded

# With "obfuscated" here, our own output is ambiguous, and its original is not picked by default.
TEXT_NAMES = (
    "text", "comment", "comments", "comment_text", "tweet", "message", "sentence", "obfuscated",
)  # fmt: skip
LABEL_NAMES = ("label", "labels", "toxic", "is_toxic")


class NoSuchColumnError(VeilbenchError):
    """No column fits, as opposed to several."""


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
            kind = VeilbenchError if found else NoSuchColumnError
            raise kind(f"Choose a column with {option}. Columns: {listed(names)}.")
        return found[0]
    found = matching_columns(names, wanted)
    if not found:
        raise NoSuchColumnError(
            f"There is no column {wanted!r} ({option}). Columns: {listed(names)}."
        )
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
