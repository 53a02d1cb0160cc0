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
    MASKS,
    SPACING,
    SUBSTITUTION,
    TYPO,
    USUAL_LETTERS,
    VOWELS,
)
from veilbench.restoration.english.search import LONGEST_FORM, Match, search
from veilbench.restoration.english.segmentation import segment
from veilbench.restoration.english.vocabulary import has_triple, vocabulary

# The most that a disguise may cost. Odd letters alone are weak evidence; symbols are strong.
_LETTERS_BUDGET = 9.5
_SYMBOLS_BUDGET = 4.5
_BUDGET_PER_CHARACTER = 1.0
_SLIP = 5.0  # as much as a dropped letter, two swapped ones or two dropped vowels cost
_INFORMAL = 16.8  # tht, frm and shld are commoner than this
_GOOD_ENOUGH = 15.0
_RARE_WORD = 8.0
_UNWATCHED = 1.3  # people take less trouble over a word that no filter watches for
_UNWATCHED_JOIN = 2.0
_VISIBLE = SPACING | SUBSTITUTION | HOMOGLYPH | MASKING

_has_vowel = re.compile("(?<=.)[aeiou]").search
_GAPS = re.compile(r"[\s._~,/:;=·•–—-]+")
_is_initials = re.compile(r"[A-Z](?:\. ?[A-Z])+|[a-z](?:\.[a-z]){1,2}").fullmatch
_is_compound = re.compile(r"[^\W\d_]+[./_:,;=-][^\W\d_]+").fullmatch
_has_inner_sign = re.compile(r"[^\W\d_]+[_.-]+[^\W\d_]+").fullmatch
_JOINED_TO_MASK = re.compile(r"(.*[*#].*?)(you|u|off|up|this|that|it|all)")


def single_word(form: str, limit: float) -> list[Match]:
    """Readings of a form with no gap in it."""
    lower = form.lower()
    if len(lower) < 2:
        return []
    errors = TYPO if _has_vowel(lower) else VOWELS
    matches = _searched(form, limit, errors if lower.isalpha() else 0)
    if not matches and not lower.isalpha() and sum(map(str.isalpha, lower)) > 2:
        matches = _searched(form, limit, errors)
    if 4 < len(form) <= 4 * LONGEST_FORM and (not matches or min(matches).cost > _GOOD_ENOUGH):
        matches += _segmented(form, limit, JOINING) or _mask_then_word(form, limit)
    return matches


def broken_word(form: str, limit: float) -> list[Match]:
    """Readings of pieces and the gaps between them as one word or, if they are many, as several."""
    parts = _GAPS.split(form)
    if len(parts) > 1 and not (parts[0] and parts[-1]):
        return []
    cost = FIRST_USE[SPACING] + 0.5 * min(len(parts) - 1, 3)
    joined = "".join(parts)
    words = vocabulary()
    if all(len(part) > 2 and part.lower() in words.dictionary for part in parts):
        cost += 2  # nut jobs
    matches = _searched(joined, limit - cost, used=SPACING)
    if not has_triple(joined):  # "women n" is not one stretched word
        matches = [match for match in matches if match.text not in parts]
    if len(parts) > 3 and len(joined) < 2 * len(parts):
        matches += _segmented(joined, limit - cost, SPACING)
    matches = [Match(match.cost + cost, match.text, match.techniques) for match in matches]
    if len(parts) == 2 and len(form) > 3 and _has_inner_sign(form):  # a mask, as in f--k
        matches += _searched(form, limit)
    is_innocent = (
        len(joined) < 3
        or 2 * sum(map(str.isalpha, joined)) < len(joined)
        or _is_initials(form)
        or (len(parts) == 2 and len(joined) < 4)
        or (_is_compound(form) and not words.plain.isdisjoint(map(str.lower, parts)))
    )
    return [
        match
        if is_watched
        else match._replace(cost=match.cost + _UNWATCHED_JOIN * (len(parts) < 4))
        for match in matches
        if (is_watched := not words.watched.isdisjoint(match.text.lower().split()))
        or not (is_innocent or match.techniques & ~_VISIBLE)
    ]


def _searched(form: str, limit: float, errors: int = 0, used: int = 0) -> list[Match]:
    words = vocabulary()
    lower = form.lower()
    budget = _SYMBOLS_BUDGET + _BUDGET_PER_CHARACTER * min(len(form), 12)
    if lower.isalpha():
        budget = (
            max(budget, _LETTERS_BUDGET) if has_triple(lower) else min(budget - 2, _LETTERS_BUDGET)
        )
    elif lower[0] in MASKS and sum(map(str.isalpha, lower)) < 3:
        return []
    matches = []
    for cost, word, techniques in search(lower, limit, budget, errors, used):
        if word not in words.watched:
            disguise = cost - words.priors[word]
            if not _is_evident(lower, techniques, disguise):
                continue
            cost += (_UNWATCHED - 1) * disguise
        if techniques:
            matches.append(Match(cost, cased_like(form, word), techniques))
    return matches or _rare_word(form, limit, used)


def _rare_word(form: str, limit: float, used: int) -> list[Match]:
    """A word that is in no dictionary, if the usual reading of each character spells it."""
    word = form.lower().translate(USUAL_LETTERS)
    signs = sum(not character.isalpha() for character in form)
    cost = vocabulary().costs.get(word, inf) + _RARE_WORD + signs
    techniques = used | SUBSTITUTION * (signs > 0)
    if techniques and cost < limit and len(word) > 4 and word.isalpha() and 2 * signs < len(word):
        return [Match(cost, cased_like(form, word), techniques)]
    return []


def _is_evident(lower: str, techniques: int, disguise: float) -> bool:
    """Whether a harmless word is disguised, and not merely spelt in an informal way."""
    if not lower.isalpha() or techniques == SPACING:
        return True
    if has_triple(lower):
        return techniques == ELONGATION
    is_informal = vocabulary().costs.get(lower, inf) < _INFORMAL
    return not is_informal and disguise <= _SLIP + 1.5 * (techniques == VOWELS)


def _segmented(form: str, limit: float, used: int) -> list[Match]:
    letters = form.lower().translate(USUAL_LETTERS)
    found = segment(letters) if len(letters) == len(form) and letters.isalpha() else None
    if found is None or len(found[1]) < 2 or len(found[1][-1]) < 2:
        return []
    cost, words = found
    is_watched = not vocabulary().watched.isdisjoint(words)
    # Two harmless content words are more often a compound: dataframe.
    cost += FIRST_USE[JOINING] + (
        1.5 if is_watched else 6.0 if STOPWORDS.isdisjoint(words) else 3.0
    )
    if not form.isalpha():
        cost += FIRST_USE[SUBSTITUTION] + sum(not character.isalpha() for character in form)
        used |= SUBSTITUTION
    elif used == JOINING and not is_watched and not is_regular(form):
        return []  # camelCase
    cased, start = [], 0
    for word in words:
        written = form[start : start + len(word)]
        if not any(map(str.isalpha, written)):
            return []  # "no!way" holds no "i"
        cased.append(cased_like(written, word))
        start += len(word)
    return [Match(cost, " ".join(cased), used)] if cost < limit else []


def _mask_then_word(form: str, limit: float) -> list[Match]:
    """f*ckyou"""
    joined = _JOINED_TO_MASK.fullmatch(form.lower()) if len(form) <= LONGEST_FORM else None
    if not joined:
        return []
    extra = vocabulary().costs[joined[2]] + 4
    head, tail = form[: joined.end(1)], form[joined.end(1) :]
    return [
        Match(cost + extra, f"{word} {tail}", techniques | JOINING)
        for cost, word, techniques in _searched(head, limit - extra)
    ]
