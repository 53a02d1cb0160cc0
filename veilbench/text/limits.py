"""The limit on the size of one text, and its refusal."""

from collections.abc import Iterable, Mapping

from veilbench.errors import VeilbenchError, is_number

MAX_TEXT_BYTES = 1_000_000
_ALWAYS_FITS = MAX_TEXT_BYTES // 4  # UTF-8 spends at most four bytes on a code point


def check_text(text: object, where: str = "The text") -> str:
    """Return `text` if it is a string of at most 1 MB in UTF-8. `where` names it in the refusal."""
    if not isinstance(text, str):
        raise VeilbenchError(
            f"{where} is {type(text).__name__}, not a string. Convert it, or leave it out."
        )
    if len(text) > _ALWAYS_FITS and (
        len(text) > MAX_TEXT_BYTES or len(text.encode("utf-8", "surrogatepass")) > MAX_TEXT_BYTES
    ):
        raise VeilbenchError(
            f"{where} is over the limit of 1 MB ({MAX_TEXT_BYTES:,} bytes of UTF-8). "
            "Split it into shorter texts."
        )
    return text


def check_texts(texts: object, *, missing_ok: bool = False) -> list[str]:
    """Return a batch as a list, having checked each text before any work starts."""
    if hasattr(texts, "columns") or isinstance(texts, Mapping):
        # Iterating over a table gives the names of its columns.
        raise VeilbenchError(
            f"texts must be a list of strings, not a {type(texts).__name__}. "
            "Pass one column, such as table['text']."
        )
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise VeilbenchError(
            f"texts must be a list of strings, not {type(texts).__name__}. "
            "For one text, pass [text]."
        )
    batch = list(texts)
    for index, text in enumerate(batch):
        if isinstance(text, str) and len(text) <= _ALWAYS_FITS:
            continue
        if not (missing_ok and _is_missing(text)):
            check_text(text, f"texts[{index}]")
    return batch


def _is_missing(value: object) -> bool:
    """None, NaN, or pandas' NA, which is told by name so that pandas need not be imported."""
    return (
        value is None or type(value).__name__ == "NAType" or (is_number(value) and value != value)
    )
