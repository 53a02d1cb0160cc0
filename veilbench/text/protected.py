"""Links, handles, e-mail addresses and the placeholders for them, which nothing may change."""

import re

USER_PLACEHOLDER = "<user>"
URL_PLACEHOLDER = "<url>"

_PLACEHOLDERS = f"{USER_PLACEHOLDER}|{URL_PLACEHOLDER}"
# As on Twitter, so that tr@sh holds no handle.
_HANDLE = r"@(?:(?<![\w!#$%&*@]@)|(?<=\bRT@))\w+"
_PATH = r"[!#-;=?-~]*"  # printable ASCII, less the quote and angle brackets that enclose links
# Each look-behind also keeps the search linear: a long word is tried once, from its start.
_PROTECTED = re.compile(
    rf"""{_PLACEHOLDERS}
    | (?i:(?:https?|ftp)://|\bwww\.(?=\w)){_PATH}
    | (?<![\w.%+-])[\w.%+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{{2,}}
    | {_HANDLE}
    | (?<![\w-])(?<![\w-]\.)(?:[\w-]+\.)+(?:(?i:com|org|net|edu|gov|io|co\.uk)\b|[a-z]{{2,3}}(?=/))
      (?:[/?]{_PATH})?
    """,
    re.ASCII | re.VERBOSE,
)
_NAMES = re.compile(f"{_PLACEHOLDERS}|{_HANDLE}", re.ASCII)
_find_inner_dot = re.compile(r"\.\w(?<=[\w-]..)", re.ASCII).search


def _may_hold_address(text: str) -> bool:
    """A quick test that spares most texts the full pattern."""
    return "://" in text or ("." in text and _find_inner_dot(text) is not None)


def protected_spans(text: str) -> list[tuple[int, int]]:
    """The sorted, non-overlapping `(start, end)` of everything protected."""
    pattern = _PROTECTED if _may_hold_address(text) else _NAMES
    return [match.span() for match in pattern.finditer(text)]


def blank_protected(text: str) -> str:
    """`text` with spaces over everything protected, so that every offset still holds."""
    if _may_hold_address(text):
        return _PROTECTED.sub(_blank, text)
    if "@" in text:
        return _NAMES.sub(_blank, text)
    if "<" in text:
        return text.replace(USER_PLACEHOLDER, "      ").replace(URL_PLACEHOLDER, "     ")
    return text


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])
