"""Cut a text into pieces, and find the neighbours that may be one broken word.

`parts` alternates gap, piece, gap, ..., gap, so that pieces have the odd indices.
"""

import re
from collections.abc import Collection, Iterator

from veilbench.obfuscation.english.lexicon import TOXIC_WORDS
from veilbench.restoration.english.rewrites import FILLER, USUAL_LETTERS
from veilbench.restoration.untouchable import MOJIBAKE, blank_addresses, blank_code

_LETTERS = "A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u1fff"
_STYLED = "\u24b6-\u24e9\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d7ff\U0001f130-\U0001f189"
_split = re.compile(f"([{_LETTERS}{_STYLED}0-9@$!*#|+%&^€£¢{FILLER}]+)").split
_is_joinable = re.compile(r" |[._~,/:;=·•–—-]|\. |[_-]{2,6}|\.\.| [._-] ").fullmatch
_NOT_WORDS = re.compile(rf"&#?\w{{2,6}};|{MOJIBAKE}")
_DRAWN_LETTERS = {
    "|\\/|": "m", "/\\/\\": "m", "\\/\\/": "w", "|-|": "h", "|\\|": "n", "|_|": "u", "|<": "k",
    "|)": "d", "|_": "l", "/\\": "a", "\\/": "v", "()": "o",
}  # fmt: skip
_DRAWN = re.compile("|".join(map(re.escape, _DRAWN_LETTERS)) + r"(?=[a-zA-Z]|\(\))")
_OPEN_BRACKET = re.compile(r"\((?=[a-zA-Z])")
_HANDLE = re.compile(r"(?<![\w@])@[a-z\d]{2,8}\b(?!\.\w|@)", re.IGNORECASE)
_has_latin = re.compile(f"[a-zA-Z{_STYLED}]").search
_LONGEST_SPACED_WORD = 14


def split_parts(text: str) -> list[str]:
    prose = blank_code(text)
    visible = blank_addresses(prose).replace(FILLER, "\0")
    if "|" in visible or "\\" in visible or "()" in visible:
        visible = _DRAWN.sub(lambda m: _DRAWN_LETTERS[m[0]].ljust(len(m[0]), FILLER), visible)
    if "(" in visible and ")" not in visible:
        visible = _OPEN_BRACKET.sub("¢", visible)
    if "&" in visible or not visible.isascii():
        visible = _NOT_WORDS.sub(lambda match: "\0" * len(match[0]), visible)
    if "@" in prose:
        characters = list(visible)
        for handle in _HANDLE.finditer(prose):  # no one is addressed as @ss
            if handle[0].lower().translate(USUAL_LETTERS) in TOXIC_WORDS:
                characters[handle.start() : handle.end()] = handle[0]
        visible = "".join(characters)
    return _split(visible)


def runs(parts: list[str], odd: Collection[int]) -> Iterator[tuple[int, int]]:
    """The first and last of each stretch of odd pieces, with any short words among them."""
    last = 0
    for at in odd:
        if at <= last:
            continue
        first = last = at
        while first > 1 and len(parts[first - 2]) == 1 and _is_joinable(parts[first - 1]):
            first -= 2
        while last + 2 < len(parts) and _is_joinable(parts[last + 1]):
            size = len(parts[last + 2])
            if not (last + 2 in odd or size == 1 or (size < 3 and last + 4 in odd)):
                break
            last += 2
        yield first, last


def spans(parts: list[str], first: int, last: int) -> list[tuple[int, int]]:
    """The stretches of a run, and of the words beside it, that are worth reading as one."""
    before = first - 2 if first > 1 and _is_joinable(parts[first - 1]) else first
    after = last + 2 if last + 2 < len(parts) and _is_joinable(parts[last + 1]) else last
    if first == last:
        found = {(before, last), (first, after), (before, after)}
    else:
        found = {(start, end) for start in (first, first + 2) for end in (last, last - 2)}
        for start in range(before, after, 2):
            for end in (start + 2, start + 4):
                # Among many lone letters, any two or three would spell something.
                is_lone = last - first > 6 and sum(map(len, parts[start : end + 1 : 2])) < 4
                if end <= after and not is_lone:
                    found.add((start, end))
        for size in range(4, min(last - first, 2 * _LONGEST_SPACED_WORD), 2):
            found.update(((first, first + size), (last - size, last)))
        if last - first < 8 and max(map(len, parts[first : last + 1 : 2])) > 1:
            found.update(((before, last), (first, after)))
    return sorted(
        (start, end) for start, end in found if start < end and _may_be_one(parts[start : end + 1])
    )


def _may_be_one(span: list[str]) -> bool:
    letters = "".join(span[::2])
    if not letters.isascii() and (len(span) < 5 or not _has_latin(letters)):
        return False
    gaps = set(span[1::2])
    if (len(gaps) > 1 and any(" " in gap for gap in gaps)) or not span[-1].strip("!|+%&^#"):
        return False
    if not span[0].strip("*#|+%&^"):
        return False
    return letters.lower() not in "abcdefghijklmnopqrstuvwxyz" and any(map(str.isalpha, letters))
