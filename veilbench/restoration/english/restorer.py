"""The `en` method: read each odd piece of the text, and keep the readings that beat it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from veilbench.obfuscation.english.lexicon import TOXIC_WORDS
from veilbench.restoration.composition import in_sequence
from veilbench.restoration.english.context import affinity
from veilbench.restoration.english.readings import SLACK, Piece, Reading, read_piece, read_together
from veilbench.restoration.english.rewrites import (
    CASE,
    SUBSTITUTION,
    USUAL_LETTERS,
    technique_names,
)
from veilbench.restoration.english.vocabulary import vocabulary
from veilbench.restoration.homoglyph.restorer import restore_homoglyphs
from veilbench.restoration.untouchable import blank_addresses, blank_code
from veilbench.text.edits import Edit, EditedText, edited

_split = re.compile(r"((?:[^\W_]|[@$!*#|+%&^€£¢\u24b6-\u24e9\U0001f130-\U0001f189])+)").split
_is_joinable = re.compile(
    r" |[._~,/:;=·•–—-] ?|[_-]{2,6}|\.\.|[()\[\]<>{}\\/_-]{1,4}| [._-] "
).fullmatch
_HANDLE = re.compile(r"(?<![\w@])@[a-z\d]{2,8}\b(?![.@])", re.IGNORECASE)
_CODE_GAPS = frozenset("_./\\=(:[<")

_LONGEST_CACHED = 48
_CONTEXT_WEIGHT = 0.7
_CODE = 5.0
_CERTAIN = 3.0
_HABIT = 3.0  # a writer who has used a technique is likely to use it again

_read_piece_cached = lru_cache(maxsize=1 << 16)(read_piece)
_read_together_cached = lru_cache(maxsize=1 << 14)(read_together)


class _Option(NamedTuple):
    """A reading of the pieces `first` to `last`, which is better than leaving them by `gain`."""

    last: int
    first: int
    gain: float
    reading: Reading


def restore_english(text: str) -> EditedText:
    if text.isascii():
        return _restore_spellings(text)
    unmasked = restore_homoglyphs(text)
    return in_sequence(text, unmasked, _restore_spellings(unmasked.text))


def _restore_spellings(text: str) -> EditedText:
    parts = _split(_blank(text))  # gap, piece, gap, ..., gap
    plain = vocabulary().plain
    odd = {}
    for at in range(1, len(parts), 2):
        piece = parts[at]
        if piece not in plain:
            found = _read(piece)
            if not found.is_plain and not (
                parts[at - 1] in ("'", "’") and len(piece) < 3 and at > 1
            ):
                odd[at] = found
    options = [option for run in _runs(parts, odd) for option in _options(parts, odd, *run)]
    if not options:
        return EditedText(text, ())
    offsets = [0, *accumulate(map(len, parts))]
    return edited(
        text,
        [
            Edit(offsets[first] + start, offsets[first] + end, word, technique_names(techniques))
            for _, first, _, (_, start, end, word, techniques) in _best(options)
        ],
    )


def _blank(text: str) -> str:
    visible = blank_addresses(blank_code(text))
    if "@" in text:
        # No one is addressed as @ss.
        letters = list(visible)
        for handle in _HANDLE.finditer(blank_code(text)):
            if handle[0].lower().translate(USUAL_LETTERS) in TOXIC_WORDS:
                letters[handle.start() : handle.end()] = handle[0]
        visible = "".join(letters)
    return visible


def _read(piece: str) -> Piece:
    return _read_piece_cached(piece) if len(piece) <= _LONGEST_CACHED else read_piece(piece)


def _runs(parts: list[str], odd: dict[int, Piece]) -> Iterator[tuple[int, int]]:
    """Stretches of odd pieces and lone letters that only a space or a separator parts."""
    last = 0
    for at in odd:
        if at <= last:
            continue
        first = last = at
        while first > 1 and len(parts[first - 2]) == 1 and _is_joinable(parts[first - 1]):
            first -= 2
        while (
            last + 2 < len(parts)
            and (last + 2 in odd or len(parts[last + 2]) == 1)
            and _is_joinable(parts[last + 1])
        ):
            last += 2
        yield first, last


def _options(parts: list[str], odd: dict[int, Piece], first: int, last: int) -> Iterator[_Option]:
    for at in range(first, last + 1, 2):
        if at in odd and odd[at].readings:
            yield from _weighed(parts, at, at, odd[at].cost, odd[at].readings)
    before = first - 2 if first > 1 and _is_joinable(parts[first - 1]) else first
    after = last + 2 if last + 2 < len(parts) and _is_joinable(parts[last + 1]) else last
    pieces = [_read(piece) for piece in parts[before : after + 1 : 2]]
    kept = [0.0, *accumulate(piece.cost for piece in pieces)]
    apart = [
        0.0,
        *accumulate(min(p.cost, p.readings[0].cost) if p.readings else p.cost for p in pieces),
    ]
    for start, end in _spans(before, first, last, after):
        low, high = (start - before) // 2, (end - before) // 2 + 1
        written = "".join(parts[start : end + 1])
        read = _read_together_cached if len(written) <= _LONGEST_CACHED else read_together
        if _may_be_one(parts[start : end + 1]) and (
            readings := read(written, apart[high] - apart[low] + 1)
        ):
            yield from _weighed(parts, start, end, kept[high] - kept[low], readings)


def _spans(before: int, first: int, last: int, after: int) -> list[tuple[int, int]]:
    spans = {
        (start, end) for start in (before, first, first + 2) for end in (after, last, last - 2)
    }
    for start in range(before, after, 2):
        spans.update((start, end) for end in (start + 2, start + 4) if end <= after)
    for cut in range(first, min(last, first + 24), 2):
        spans.update(((first, cut), (first + last - cut, last)))
    return sorted((start, end) for start, end in spans if start < end)


def _may_be_one(span: list[str]) -> bool:
    letters = "".join(span[::2])
    if not letters.isascii() and (
        len(span) < 5 or not re.search("[a-zA-Z\u2460-\U0001ffff]", letters)
    ):
        return False
    if letters.lower() in "abcdefghijklmnopqrstuvwxyz":
        return False
    return sum(map(str.isalpha, letters)) * 4 >= len(letters)


def _weighed(
    parts: list[str], first: int, last: int, kept: float, readings: tuple[Reading, ...]
) -> Iterator[_Option]:
    left = parts[first - 2].lower() if first > 1 and parts[first - 1] == " " else ""
    right = parts[last + 2].lower() if last + 2 < len(parts) and parts[last + 1] == " " else ""
    in_code = (first > 1 and parts[first - 1] in _CODE_GAPS) or (
        last + 2 < len(parts) and parts[last + 1] in _CODE_GAPS
    )
    kept -= _CODE * in_code
    written = [piece.lower() for piece in parts[first : last + 1 : 2]]
    if len(readings) == 1 and kept - readings[0].cost > 2 * SLACK:
        yield _Option(last, first, kept - readings[0].cost, readings[0])
        return
    kept -= _CONTEXT_WEIGHT * (affinity(left, written[0]) + affinity(written[-1], right))
    if len(written) == 2:
        kept -= _CONTEXT_WEIGHT * max(0, affinity(*written))
    for reading in readings:
        words = reading.text.lower().split(" ")
        fit = affinity(left, words[0]) + affinity(words[-1], right)
        gain = kept - reading.cost + _CONTEXT_WEIGHT * fit
        if gain > -_HABIT:
            yield _Option(last, first, gain, reading)


def _best(options: list[_Option]) -> list[_Option]:
    """The options that do not overlap and that gain the most together."""
    habits = 0
    for option in options:
        if option.gain > _CERTAIN:
            habits |= option.reading.techniques & (CASE | SUBSTITUTION)
    ends, totals = [-1], [0.0]
    chains: list[tuple[_Option, int] | None] = [None]
    for option in sorted(options):
        gain = option.gain + _HABIT * (not option.reading.techniques & ~habits)
        previous = bisect_left(ends, option.first) - 1
        if gain > 0 and totals[previous] + gain > totals[-1]:
            ends.append(option.last)
            totals.append(totals[previous] + gain)
            chains.append((option, previous))
    chosen = []
    link = chains[-1]
    while link:
        chosen.append(link[0])
        link = chains[link[1]]
    return chosen[::-1]
