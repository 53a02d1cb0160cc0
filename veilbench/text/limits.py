"""The limit on the size of one text, and its refusal."""

from collections.abc import Iterable

from veilbench.errors import VeilbenchError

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


def check_texts(texts: object) -> list[str]:
    """Return a batch as a list, having checked each text before any work starts."""
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise VeilbenchError(
            f"texts must be a list of strings, not {type(texts).__name__}. "
            "For one text, pass [text]."
        )
    batch = list(texts)
    for index, text in enumerate(batch):
        if not isinstance(text, str) or len(text) > _ALWAYS_FITS:
            check_text(text, f"texts[{index}]")
    return batch
