"""A user's list of words to target."""

from pathlib import Path

from veilbench.errors import VeilbenchError


def read_words(path: Path) -> tuple[str, ...]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeError:
        raise VeilbenchError(f"The word list {path} is not UTF-8. Save it as UTF-8.") from None
    if not (words := tuple(filter(None, map(str.strip, lines)))):
        raise VeilbenchError(f"The word list {path} is empty. Put one word on each line.")
    return words
