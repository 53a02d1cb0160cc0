"""Which searches a written form is worth, and what their results cost."""

import re
from math import inf

from veilbench.obfuscation.english.lexicon import STOPWORDS
from veilbench.restoration.english.letter_case import cased_like, is_regular
from veilbench.restoration.english.rewrites import (
    ELONGATION,
    FIRST_USE,
    HOMOGLYPH,
    JOINING,
    MASKING,
    SPACING,
    SUBSTITUTION,
    USUAL_LETTERS,
)
from veilbench.restoration.english.search import BEAM, LONGEST_FORM, Match, search
from veilbench.restoration.english.segmentation import segment
from veilbench.restoration.english.slips import slips
from veilbench.restoration.english.vocabulary import has_triple, vocabulary

_GOOD_ENOUGH = 12.0  # with a reading this likely, no other kind is looked for
_LIKELIEST_HARMLESS = 12.5
_HARMLESS = 0.3  # people take less trouble over a word that no filter watches for
_HARMLESS_JOIN = 2.0
_INFORMAL = 16.8  # tht, frm and shld are commoner than this
_RARE_WORD = 8.0
_VISIBLE = SPACING | SUBSTITUTION | HOMOGLYPH | MASKING

_GAPS = re.compile(r"[\s._~,/:;=·•–—-]+")
_is_initials = re.compile(r"[A-Z](?:\. ?[A-Z])+|[a-z](?:\.[a-z]){1,2}").fullmatch
_is_compound = re.compile(r"[^\W\d_]+[./_:,;=-][^\W\d_]+").fullmatch
_has_dashes = re.compile(r"[^\W\d_]+[_.-]+[^\W\d_]+").fullmatch
_MASKED_PHRASE = re.compile(r"(.{1,20}[*#].{0,20}?)(you|u|off|up|this|that|it|all)")


def single_word(form: str, limit: float) -> list[Match]:
    """Readings of a form with no gap in it."""
    if not 1 < len(form) <= 4 * LONGEST_FORM:
        return []
    if not form.isascii() and form.isalpha():  # the homoglyph restorer found no word in it
        allowed = HOMOGLYPH | ELONGATION if has_triple(form) else HOMOGLYPH
        return [match for match in _watched(form, limit) if match.techniques == allowed]
    matches = _any_word(form, limit)
    best = min(matches).cost if matches else inf
    if best > _GOOD_ENOUGH:
        limit = min(limit, best + BEAM)
        matches += _slipped(form, limit)
        if not matches and not form.isalpha():
            matches = _spelt_out(form, limit) or _masked_phrase(form, limit)
        if len(form) > 4 and limit > _GOOD_ENOUGH + BEAM:
            matches += _several_words(form, limit, JOINING)
    return matches


def broken_word(form: str, limit: float) -> list[Match]:
    """Readings of pieces and the gaps between them as one word or, if they are many, as several."""
    words = vocabulary()
    parts = _GAPS.split(form)
    if not (parts[0] and parts[-1]):
        return []
    joined = "".join(parts)
    cost = FIRST_USE[SPACING] + 0.5 * min(len(parts) - 1, 3)
    is_letter_by_letter = len(parts) == len(joined) > 3
    matches = []
    if joined.lower() not in words.priors:
        matches = (_any_word if is_letter_by_letter else _watched)(joined, limit - cost, SPACING)
    if not has_triple(joined):  # "women n" is not one stretched word
        matches = [match for match in matches if match.text not in parts]
    matches = matches or _spelt_out(joined, limit - cost)
    if is_letter_by_letter:
        matches += _several_words(joined, limit - cost, SPACING)
    matches = [Match(total + cost, text, how | SPACING) for total, text, how in matches]
    if len(form) > 3 and " " not in form and _has_dashes(form):  # they may be a mask: f--k
        matches += _watched(form, limit)
    kept = []
    for match in matches:
        if not words.watched.isdisjoint(match.text.lower().split()):
            kept.append(match)
        elif not (match.techniques & ~_VISIBLE or _looks_innocent(form, parts)):
            kept.append(match._replace(cost=match.cost + _HARMLESS_JOIN * (len(parts) < 4)))
    return kept


def _looks_innocent(form: str, parts: list[str]) -> bool:
    """Initials, "u r" and "e-mail" spell words by accident."""
    joined = "".join(parts)
    return bool(
        (len(parts) == 2 and len(joined) < 4)
        or 2 * sum(map(str.isalpha, joined)) < len(joined)
        or _is_initials(form)
        or (_is_compound(form) and not vocabulary().plain.isdisjoint(map(str.lower, parts)))
    )


def _watched(form: str, limit: float, used: int = 0) -> list[Match]:
    lower = form.lower()
    # A longer form can bear a costlier disguise. Odd letters are weaker evidence than signs.
    budget, is_word = 5.5 + min(len(form), 12), False
    if lower.isalpha():
        if has_triple(lower):
            budget = max(budget, 9.5)
        else:
            budget = min(budget - 3, 9.5)
            is_word = vocabulary().costs.get(lower, inf) < 15.5  # "woop" stretches nothing
    return [
        Match(cost, cased_like(form, word), techniques)
        for cost, word, techniques in search(lower, True, limit, budget, used)
        if techniques and not (is_word and techniques == ELONGATION)
    ]


def _harmless(form: str, limit: float, used: int) -> list[Match]:
    """A harmless word has to be plainly disguised, and not merely spelt in an informal way."""
    lower = form.lower()
    budget, allowed = 5.0, -1
    if not lower.isalpha():
        budget += 0.5 * min(len(form), 12)
    elif has_triple(lower):
        budget, allowed = 9.5, ELONGATION | used
    elif len(lower) < 4 or _is_informal(lower):
        return []
    return [
        _as_harmless(form, match)
        for match in search(lower, False, limit, budget, used)
        if match.techniques and not match.techniques & ~allowed
    ]


def _is_informal(lower: str) -> bool:
    return vocabulary().costs.get(lower, inf) < _INFORMAL


def _as_harmless(form: str, match: Match) -> Match:
    cost, word, techniques = match
    disguise = cost - vocabulary().priors[word]
    return Match(cost + _HARMLESS * disguise, cased_like(form, word), techniques)


def _any_word(form: str, limit: float, used: int = 0) -> list[Match]:
    if form[0] == "*" and sum(map(str.isalpha, form)) < 3:
        return []
    matches = _watched(form, limit, used)
    if matches:
        limit = min(limit, matches[0].cost + (BEAM if matches[0].techniques & MASKING else 1))
    return matches + _harmless(form, limit, used) if limit > _LIKELIEST_HARMLESS else matches


def _usual_reading(form: str) -> tuple[str, float, int]:
    """The letters that leetspeak usually stands for, or none; and the cost and name of that."""
    letters = form.lower().translate(USUAL_LETTERS)
    if not (letters.isalpha() and letters.isascii() and len(letters) == len(form)):
        return "", inf, 0
    if form.isalpha():
        return letters, 0.0, 0
    signs = len(form) - sum(map(str.isalpha, form))
    if 2 * signs >= len(form):
        return "", inf, 0
    return letters, FIRST_USE[SUBSTITUTION] + signs, SUBSTITUTION


def _spelt_out(form: str, limit: float) -> list[Match]:
    """The word that the form simply spells, even if it is in no dictionary."""
    words = vocabulary()
    word, cost, techniques = _usual_reading(form)
    if word in words.priors:
        cost += words.priors[word]
    else:
        cost += (
            words.costs.get(word, inf) + _RARE_WORD if len(word) > (4 if techniques else 6) else inf
        )
    return [Match(cost, cased_like(form, word), techniques)] if cost < limit else []


def _slipped(form: str, limit: float) -> list[Match]:
    letters, extra, techniques = _usual_reading(form)
    if not letters or len(letters) > LONGEST_FORM or (techniques and len(letters) < 4):
        return []
    watched = vocabulary().watched
    matches = []
    for cost, word, how in slips(letters, not _is_informal(form.lower())):
        match = Match(cost + extra, word, how | techniques)
        if match.cost < limit:
            cased = match._replace(text=cased_like(form, word))
            matches.append(cased if word in watched else _as_harmless(form, match))
    return matches


def _several_words(form: str, limit: float, used: int) -> list[Match]:
    letters, cost, techniques = _usual_reading(form)
    found = segment(letters) if letters else None
    if found is None or len(found[1]) < 2 or found[1][-1] in ("a", "i"):
        return []
    cost, words = cost + found[0] + FIRST_USE[JOINING], found[1]
    if not vocabulary().often_disguised.isdisjoint(words):
        cost += 1.5
    elif used == JOINING and (not is_regular(form) or len(words[-1]) < 2):
        return []  # camelCase, or a foreign ending
    else:
        cost += 6.0 if STOPWORDS.isdisjoint(words) else 3.0  # dataframe is a compound
    cased, start = [], 0
    for word in words:
        written = form[start : start + len(word)]
        if not any(map(str.isalpha, written)):
            return []  # "no!way" holds no "i"
        cased.append(cased_like(written, word))
        start += len(word)
    return [Match(cost, " ".join(cased), used | techniques)] if cost < limit else []


def _masked_phrase(form: str, limit: float) -> list[Match]:
    """A masked word with a short one run on to it: f*ckyou."""
    phrase = _MASKED_PHRASE.fullmatch(form.lower()) if form.isascii() else None
    if not phrase:
        return []
    extra = vocabulary().costs[phrase[2]] + 4
    head, tail = form[: phrase.end(1)], form[phrase.end(1) :]
    return [
        Match(cost + extra, f"{word} {tail}", techniques | JOINING)
        for cost, word, techniques in _watched(head, limit - extra)
    ]
