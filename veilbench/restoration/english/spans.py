"""Find the neighbouring pieces that may be one broken word.

`parts` alternates gap, piece, gap, ..., gap, so that pieces have the odd indices.
"""

import re
from collections.abc import Collection, Iterator
from string import ascii_lowercase

from veilbench.restoration.english.pieces import STYLED
from veilbench.restoration.english.rewrites import USUAL_LETTERS
from veilbench.restoration.english.vocabulary import has_triple, vocabulary

_is_joinable = re.compile(r" {1,7}|[._~,/:;=·•–—-]|\. |[_-]{2,6}|\.\.| [._-] ").fullmatch
_has_latin = re.compile(f"[a-zA-Z{STYLED}]").search
_has_other_letter = re.compile(r"[^\W\0-\x7f]").search
_MOST_PIECES = 14


def spans(parts: list[str], odd: Collection[int], whole: Collection[int]) -> list[tuple[int, int]]:
    """First and last pieces, around the `odd` ones. A `whole` one is a disguised word already."""
    found: set[tuple[int, int]] = set()
    for before, first, last, after in _runs(parts, odd):
        spelt = list(_spelling_watched_words(parts, before, after))
        found.update(spelt)
        for start, end in _candidates(parts, before, first, last, after, bool(spelt)):
            if (
                start < end
                and start not in whole
                and end not in whole
                and _may_be_one(parts[start : end + 1])
            ):
                found.add((start, end))
    return [(start, end) for start, end in sorted(found) if _is_well_formed(parts[start : end + 1])]


def _runs(parts: list[str], odd: Collection[int]) -> Iterator[tuple[int, int, int, int]]:
    """Stretches of odd pieces and the short words among them, with the piece on either side."""
    last, end = 0, len(parts) - 2
    for at in odd:
        if at <= last:
            continue
        first = last = at
        while (joins_before := first > 1 and _is_joinable(parts[first - 1])) and len(
            parts[first - 2]
        ) == 1:
            first -= 2
        while joins_after := last < end and _is_joinable(parts[last + 1]):
            size = len(parts[last + 2])
            if not (last + 2 in odd or size == 1 or (size < 3 and last + 4 in odd)):
                break
            last += 2
        yield first - 2 if joins_before else first, first, last, last + 2 if joins_after else last


def _spelling_watched_words(parts: list[str], first: int, last: int) -> Iterator[tuple[int, int]]:
    words = vocabulary()
    pieces = " ".join(parts[first : last + 1 : 2]).lower().translate(USUAL_LETTERS).split(" ")
    for start, letters in enumerate(pieces):
        end = start + 1
        while end < len(pieces) and letters in words.beginnings:
            letters += pieces[end]
            if letters in words.watched:
                yield first + 2 * start, first + 2 * end
            end += 1


def _candidates(
    parts: list[str], before: int, first: int, last: int, after: int, has_watched: bool
) -> Collection[tuple[int, int]]:
    if first == last:
        return (before, last), (first, after), (before, after)
    sizes = list(map(len, parts[first : last + 1 : 2]))
    found = {(start, end) for start in (first, first + 2) for end in (last, last - 2)}
    if max(sizes) > 1 or len(sizes) < 3:
        if len(sizes) < 5:
            found.update(((before, last), (first, after)))
        for start in range(before, after, 2):
            found.update((start, end) for end in (start + 2, start + 4) if end <= after)
    if len(sizes) > 4 and not has_watched:  # it may be two words
        for size in range(4, min(last - first, 2 * _MOST_PIECES), 2):
            found.update(((first, first + size), (last - size, last)))
    return found


def _may_be_one(span: list[str]) -> bool:
    """A real word at either end must begin or end a watched word, unless all is simply spelt."""
    words = vocabulary()
    opening, closing = span[0].lower(), span[-1].lower()
    opens_with_word = opening in words.priors or opening in ("a", "i") or _is_long_word(opening)
    closes_with_word = closing in words.priors or _is_long_word(closing)
    if (opens_with_word and (closes_with_word or opening not in words.beginnings)) or (
        closes_with_word and closing not in words.endings
    ):
        return "".join(span[::2]).lower() in words.priors
    return True


def _is_long_word(piece: str) -> bool:
    return len(piece) > 6 and piece.isalpha() and not has_triple(piece)


def _is_well_formed(span: list[str]) -> bool:
    letters = "".join(span[::2]).lower()
    if (
        not letters.isascii()
        and _has_other_letter(letters)
        and (len(span) < 5 or not _has_latin(letters))
    ):
        return False
    if not span[0].strip("*+%&^") or not span[-1].strip("!+%&^"):
        return False
    if len(span) == 3:
        if span[0] in ("#", "|", "¢") or not _has_latin(letters):
            return False
    elif len(gaps := {" " if gap.isspace() else gap for gap in span[1::2]}) > 1 and " " in "".join(
        gaps
    ):
        return False
    return letters not in ascii_lowercase and not letters.isdigit()
