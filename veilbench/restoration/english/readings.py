"""The possible readings of one piece of text, or of several that may be one word."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from veilbench.restoration.english.as_written import cost_as_written, is_quantity
from veilbench.restoration.english.forms import broken_word, single_word
from veilbench.restoration.english.letter_case import cased_like, is_regular, oddity
from veilbench.restoration.english.rewrites import CASE, EMOJI_LETTERS, FIRST_USE
from veilbench.restoration.english.search import Match
from veilbench.restoration.english.vocabulary import has_triple, vocabulary
from veilbench.restoration.homoglyph.words import word_judge

SLACK = 3.0  # what context may yet add to a reading's case

_LONGEST_CACHED = 48
_EDGE = f"!*#|+%&^¢{EMOJI_LETTERS}"
_is_arithmetic = re.compile(r"[$#]?\d+(?:[*+&|^%]+\d+)*[$%+*!]*|[^\w@$]*|[$@]+").fullmatch
# What an innocent look takes off the cost of leaving a piece alone.
_INNOCENT = (
    (re.compile(r"[A-Z]\d+|\d[A-Z]").fullmatch, 7.0),  # A55
    (re.compile(r"[a-z][1-9]|[1-9][a-z]").fullmatch, 1.5),  # i7
    (re.compile(r"[a-z]\*[a-z]|[A-Z]+&[A-Z]+").fullmatch, 4.5),  # a*b, AT&T
    (re.compile(r"[A-Z]{2,5}s?").fullmatch, 5.0),  # an acronym
    (re.compile(r"[A-Z][A-Za-z]+").fullmatch, 3.5),  # a name
)


class Reading(NamedTuple):
    """`start:end` of what was read stands for `text`; `cost` covers all that was read."""

    cost: float
    start: int
    end: int
    text: str
    techniques: int


class Piece(NamedTuple):
    """`cost` is that of leaving it alone. A plain piece is no disguise, nor part of one."""

    cost: float
    readings: tuple[Reading, ...] = ()
    is_plain: bool = False


def read_piece(piece: str) -> Piece:
    return _piece_cached(piece) if len(piece) <= _LONGEST_CACHED else _piece(piece)


def read_together(written: str, limit: float) -> tuple[Reading, ...]:
    read = _readings_cached if len(written) <= _LONGEST_CACHED else _readings
    return read(written, limit, broken_word)


def _piece(piece: str) -> Piece:
    words = vocabulary()
    start, end = _core(piece)
    core = piece[start:end]
    if not core:
        return Piece(cost_as_written(piece[0]))
    lower = core.lower()
    edges = _edge_cost(piece, start, end)
    cost = cost_as_written(lower) + edges
    if lower in words.priors and edges < 2:
        if is_regular(core):
            return Piece(cost, is_plain=lower in words.plain)
        text = cased_like(core[0], lower)
        reading = Reading(words.priors[lower] + FIRST_USE[CASE] + edges, start, end, text, CASE)
        return Piece(cost + oddity(core), (reading,))
    if not core.isascii() and core.isalpha() and not word_judge().may_be_disguise(core):
        return Piece(cost, is_plain=len(core) > 2)
    if lower.endswith("in") and lower in words.costs and f"{lower}g" in words.priors:
        return Piece(cost)  # hatin
    if len(piece) < 2 or is_quantity(piece.lower().strip("!*+%")) or _is_arithmetic(piece):
        return Piece(cost)
    if not has_triple(lower):
        cost -= next((saving for matches, saving in _INNOCENT if matches(core)), 0)
    return Piece(cost, _readings(piece, cost + SLACK, single_word))


def _core(written: str) -> tuple[int, int]:
    return len(written) - len(written.lstrip(_EDGE)), len(written.rstrip(_EDGE))


def _edge_cost(written: str, start: int, end: int) -> float:
    """What the signs outside `start:end` cost as punctuation. Emphasis has them on both sides."""
    before, after = written[:start].lstrip(EMOJI_LETTERS), written[end:].rstrip(f"!{EMOJI_LETTERS}")
    if before == after:
        return 0.0 if end == len(written) else 1.0
    return min(8.0, 3.5 * (len(before) + len(after)))


def _readings(
    written: str, limit: float, match: Callable[[str, float], list[Match]]
) -> tuple[Reading, ...]:
    """A sign at either end may be punctuation or a letter, so both are tried."""
    first, last = _core(written)
    if (first, last) == (0, len(written)):
        return tuple(
            [
                Reading(cost, first, last, text, how)
                for cost, text, how in sorted(match(written, limit))
            ]
        )
    ends = {last, min(last + 1, len(written)), max(last, len(written.rstrip("!")))}
    readings = []
    if not written.isascii():
        ends.add(len(written))
    for start in {first, 0}:
        for end in ends:
            edges = _edge_cost(written, start, end)
            for cost, text, techniques in match(written[start:end], limit - edges):
                readings.append(Reading(cost + edges, start, end, text, techniques))
    return tuple(sorted(readings))


_piece_cached = lru_cache(maxsize=1 << 16)(_piece)
_readings_cached = lru_cache(maxsize=1 << 14)(_readings)
