"""The possible readings of one piece of text, or of several that may be one word."""

import re
from typing import NamedTuple

from veilbench.restoration.english.as_written import cost_as_written, is_quantity
from veilbench.restoration.english.letter_case import cased_like, is_regular, oddity
from veilbench.restoration.english.rewrites import (
    CASE,
    FIRST_USE,
    JOINING,
    SPACING,
    SUBSTITUTION,
    TYPO,
    USUAL_LETTERS,
    VOWELS,
)
from veilbench.restoration.english.search import LONGEST_FORM, Match, search
from veilbench.restoration.english.segmentation import segment
from veilbench.restoration.english.vocabulary import has_triple, vocabulary

SLACK = 3.0  # what context may yet add to a reading's case

_EDGE = "!*#|+%&^"
_NAME = 4.0  # a capital makes a name or an acronym likelier than a misspelling
_LETTERS_BUDGET = 9.0
_ANY_BUDGET = 22.0
_has_vowel = re.compile("(?<=.)[aeiou]").search
_has_letter = re.compile(r"[^\W\d]|[$@].*[$@\d]").search
_MODEL_NUMBER = re.compile(r"[A-Z]\d+|[a-zA-Z]\d|\d[a-zA-Z]").fullmatch


class Reading(NamedTuple):
    """`start:end` of what was read stands for `text`; `cost` covers all that was read."""

    cost: float
    start: int
    end: int
    text: str
    techniques: int


class Piece(NamedTuple):
    """`cost` is that of leaving it alone."""

    cost: float
    readings: tuple[Reading, ...] = ()
    is_plain: bool = False


def read_piece(piece: str) -> Piece:
    words = vocabulary()
    start, end = _core(piece)
    core = piece[start:end]
    lower = core.lower()
    edges = _edge_cost(piece, start, end)
    if not core:
        return Piece(cost_as_written(piece[0]))
    cost = cost_as_written(lower) + edges
    if lower in words.plain and edges < 2 and is_regular(core):
        return Piece(cost, is_plain=len(core) > 1)
    if not core.isascii() and core.isalpha():
        return Piece(cost, is_plain=len(core) > 2)
    if lower in words.priors and edges < 2:
        if is_regular(core):
            return Piece(cost)
        text = cased_like(core[0], lower)
        reading = Reading(words.priors[lower] + FIRST_USE[CASE], start, end, text, CASE)
        return Piece(cost + oddity(core), (reading,))
    if is_quantity(lower) or not _has_letter(piece) or (len(piece) < 2):
        return Piece(cost)
    if _MODEL_NUMBER(core) or (core.isalpha() and core[0].isupper() and not has_triple(lower)):
        cost -= _NAME
    return Piece(cost, _readings(piece, cost + SLACK, 0))


def read_together(written: str, limit: float) -> tuple[Reading, ...]:
    """Readings of several pieces and the gaps between them, as one word or as a few."""
    return _readings(written, limit, SPACING)


def _core(written: str) -> tuple[int, int]:
    return len(written) - len(written.lstrip(_EDGE)), len(written.rstrip(_EDGE))


def _edge_cost(written: str, start: int, end: int) -> float:
    """What the signs outside `start:end` cost as punctuation. Emphasis has them on both sides."""
    before, after = written[:start], written[end:].rstrip("!")
    if before == after:
        return 0.0 if end == len(written) else 1.0
    return min(8.0, 3.5 * (len(before) + len(after)))


def _readings(written: str, limit: float, used: int) -> tuple[Reading, ...]:
    first, last = _core(written)
    ends = {last, min(last + 1, len(written)), max(last, len(written.rstrip("!")))}
    readings = []
    for start in sorted({first, 0}):
        for end in sorted(ends):
            form = written[start:end]
            edges = _edge_cost(written, start, end)
            for cost, text, techniques in _matches(form, limit - edges, used):
                readings.append(Reading(cost + edges, start, end, text, techniques))
    return tuple(sorted(readings))


_SPACES = re.compile(r"\s")
_GAPS = re.compile(r"[\s._~,/:;=·•–—-]+")


def _matches(form: str, limit: float, used: int) -> list[Match]:
    if not used:
        return _word_matches(form, limit)
    parts = _GAPS.split(form)
    cost = FIRST_USE[SPACING] + 0.5 * min(len(parts) - 1, 3)
    joined = "".join(parts)
    matches = _searched(joined, limit - cost, _ANY_BUDGET if not joined.isalpha() else 7.0, 0, used)
    if len(parts) > 3:
        matches += _segmented(joined, limit - cost, used)
    matches = [match._replace(cost=match.cost + cost) for match in matches]
    if len(parts) < 4 and not _SPACES.search(
        form
    ):  # the gap may be a mask or a letter: f--k, |-|ate
        matches += _searched(form, limit, _ANY_BUDGET, 0, 0)
    return matches


def _word_matches(form: str, limit: float) -> list[Match]:
    lower = form.lower()
    if len(lower) < 2:
        return []
    errors = TYPO if _has_vowel(lower) else VOWELS
    if lower.isalpha():
        budget = _LETTERS_BUDGET + 4 * has_triple(lower)
        matches = _searched(form, limit, budget, errors if len(lower) > 2 else 0, 0)
    else:
        matches = _searched(form, limit, _ANY_BUDGET, 0, 0)
        if not matches and len(lower) > 3:
            matches = _searched(form, limit, 12.0, errors, 0)
    if len(form) > 4 and (not matches or matches[0].cost > 15):
        matches += _segmented(form, limit, JOINING)
    return matches


def _searched(form: str, limit: float, budget: float, errors: int, used: int) -> list[Match]:
    lower = form.lower()
    return [
        Match(cost, cased_like(form, word), techniques)
        for cost, word, techniques in search(lower, limit, budget=budget, errors=errors, used=used)
        if techniques
    ]


def _segmented(form: str, limit: float, used: int) -> list[Match]:
    letters = form.lower().translate(USUAL_LETTERS)
    is_word = len(letters) == len(form) and letters.isalpha()
    if not is_word or (used == JOINING and len(form) > 4 * LONGEST_FORM):
        return []
    found = segment(letters)
    if found is None or len(found[1]) < 2:
        return []
    cost, words = found
    is_watched = not vocabulary().watched.isdisjoint(words)
    cost += FIRST_USE[JOINING] + (1.5 if is_watched else 5.0)
    if not form.isalpha():
        cost, used = (
            cost + 1 + sum(not character.isalpha() for character in form),
            used | SUBSTITUTION,
        )
    elif used == JOINING and not is_watched and not is_regular(form):
        return []  # camelCase
    cased, start = [], 0
    for word in words:
        cased.append(cased_like(form[start : start + len(word)], word))
        start += len(word)
    return [Match(cost, " ".join(cased), used)] if cost < limit else []
