"""What counts as a word: a run of Latin letters outside links, handles and placeholders.

Letters are listed by code point, since `\\w` and `isalpha` change with the Unicode database.
"""

import re
from string import ascii_lowercase

from veilbench.text.normal_forms import normalised
from veilbench.text.protected import Span, blank_protected

_ACCENTED = "\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff"
_MARKS = "\u0300-\u036f"
_ANY_ACCENT = re.compile(f"[{_ACCENTED}{_MARKS}]")
_ACCENTED_LETTER = re.compile(f"[{_ACCENTED}][{_MARKS}]*|[A-Za-z][{_MARKS}]+")
# The tails of "fool's", "don't" and "4th" are no words of their own.
_TAIL = re.compile(rb"'(?<=[a-z~0]')(?:s|t|d|m|re|ve|ll)(?![a-z~])")
_NUMBER_TAIL = re.compile(rb"0[a-z]{1,2}(?![a-z~])")

_FLATTEN = bytes.maketrans(
    f"{ascii_lowercase.upper()}123456789~\1".encode(), f"{ascii_lowercase}000000000?~".encode()
)
_LETTERS_ONLY = bytes(byte if chr(byte) in ascii_lowercase + "~" else 32 for byte in range(256))


def outline(text: str) -> bytes:
    """One ASCII byte per code point of `text`, which is several times quicker to search.

    Letters are in lower case, accented ones are `~`, digits are `0`; protected spans are blank.
    """
    plain = blank_protected(text).replace("\1", "?")
    if not plain.isascii():
        plain = plain.replace("’", "'")
        if _ANY_ACCENT.search(plain):
            plain = _ACCENTED_LETTER.sub(lambda match: "\1" * len(match[0]), plain)
    return plain.encode("ascii", "replace").translate(_FLATTEN)


def _blank(match: re.Match[bytes]) -> bytes:
    return b" " * len(match[0])


def split_outline(flat: bytes) -> list[bytes]:
    """Cut an outline at each byte that is outside a word; two cuts in a row leave `b""`."""
    if 39 in flat:  # an apostrophe
        flat = _TAIL.sub(_blank, flat)
    if 48 in flat:  # a digit
        flat = _NUMBER_TAIL.sub(_blank, flat)
    return flat.translate(_LETTERS_ONLY).split(b" ")


def word_spans(flat: bytes) -> list[Span]:
    spans = []
    start = 0
    for piece in split_outline(flat):
        end = start + len(piece)
        if piece:
            spans.append((start, end))
        start = end + 1
    return spans


def fold(word: str) -> str:
    """The form in which words are compared."""
    return word.lower() if word.isascii() else normalised(word).lower()


def match_case(model: str, lower_case: str) -> str:
    """Give an ASCII replacement the capitals of what it replaces."""
    if not "A" <= model[0] <= "Z":
        return lower_case
    return lower_case.upper() if len(model) > 1 and model.isupper() else lower_case.capitalize()
