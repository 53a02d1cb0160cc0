"""Which language a text is in, even when it is disguised, very short, or in two languages."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import islice
from math import log
from operator import sub
from typing import NamedTuple

from veilbench.languages.evidence import (
    CANDIDATES,
    LANE,
    against_english,
    evidence_by_chunk,
    lane,
    unknown_words,
    unpacked,
)
from veilbench.languages.records import LANGUAGES, language

# In centibels, as the evidence is: 100 is a factor of ten.
_DEFAULT_LEAD, _OUR_LEAD = 150, 100
_SURE_LEAD = 150
_PER_UNKNOWN_WORD = 200  # with less, the known words may be chance matches in an unlisted language
_CHANGE_IN_SENTENCE, _CHANGE_AT_STOP = 500, 250
_BATCH_ODDS = 1000  # the lead, as a factor, of a language that fills the whole batch

_OURS = len(LANGUAGES)
_ANSWERS = [code if code in LANGUAGES else None for code in CANDIDATES]
_STOPS = (*".!?;:,…",)
_is_positive = (0).__lt__
_chunks = re.compile(r"\S+").finditer


class Stretch(NamedTuple):
    """A part of a text that is in one language. `code` is None if that is surely none of ours."""

    start: int
    end: int
    code: str | None
    is_sure: bool


def language_of(text: str, default: str = "en") -> str | None:
    """The code of the text's language, or None for one that we lack.

    A text that gives too little evidence counts as `default`.
    """
    return _ANSWERS[_winner(sum(evidence_by_chunk(text), _prior(default)))]


def languages_of(texts: Iterable[str], default: str = "en") -> list[str | None]:
    """`language_of` each text, except that an unclear text follows the others."""
    evidence = [sum(evidence_by_chunk(text)) for text in texts]
    votes = Counter(_winner(each + _prior(default)) for each in evidence)
    votes[CANDIDATES.index(language(default).code)] += 1
    prior = sum(
        round(100 * log(1 + _BATCH_ODDS * count / votes.total(), 10)) * LANE[CANDIDATES[place]]
        for place, count in votes.items()
    )
    return [_ANSWERS[_winner(each + prior)] for each in evidence]


def stretches(text: str, default: str = "en") -> list[Stretch]:
    """The whole text, cut wherever several words in a row are clearly of another language."""
    evidence = list(evidence_by_chunk(text))
    total = sum(evidence)
    whole = _judged(0, len(text), total, default)
    is_all_english = whole.code == "en" and against_english(total) < _CHANGE_AT_STOP
    if is_all_english or not (cuts := _changes(text, evidence)):
        return [whole]
    starts = [chunk.start() for chunk in _chunks(text)]
    starts[0] = 0
    starts.append(len(text))
    return [
        _judged(starts[first], starts[last], sum(evidence[first:last]), default)
        for first, last in zip([0, *cuts], [*cuts, len(evidence)], strict=True)
    ]


def could_be(text: str, code: str) -> bool:
    """Whether enough of the words are this language's, whichever others have them too."""
    evidence = sum(evidence_by_chunk(text))
    own = unpacked(evidence)[CANDIDATES.index(code)]
    return own > _PER_UNKNOWN_WORD * unknown_words(evidence)


def has_word_of(text: str, code: str) -> bool:
    return any(lane(evidence_by_chunk(text), CANDIDATES.index(code)))


def has_unknown_word(text: str) -> bool:
    return unknown_words(sum(evidence_by_chunk(text))) > 0


def _judged(start: int, end: int, evidence: int, default: str) -> Stretch:
    scores = unpacked(evidence + _prior(default))
    *_, second, best = sorted(scores[:_OURS])
    other = max(scores[_OURS:])
    if other - best >= _SURE_LEAD:
        return Stretch(start, end, None, True)
    place = scores.index(best)
    is_sure = best - max(second, other) >= _SURE_LEAD and best - _leads(default)[
        place
    ] > _PER_UNKNOWN_WORD * unknown_words(evidence)
    return Stretch(start, end, CANDIDATES[place], is_sure)


def _changes(text: str, evidence: list[int]) -> list[int]:
    """The chunks at which the language changes, on the best path through the two likeliest."""
    first = _winner(sum(evidence))
    ours = lane(evidence, first)
    gains = [
        sum(filter(_is_positive, map(sub, scores, ours)))
        for scores in islice(zip(*map(unpacked, evidence), strict=True), _OURS)
    ]
    if max(gains, default=0) < _CHANGE_AT_STOP:
        return []
    second = gains.index(max(gains))
    costs = [_CHANGE_AT_STOP if c.endswith(_STOPS) else _CHANGE_IN_SENTENCE for c in text.split()]
    # How far the best path that ends in `first` is ahead of the best that ends in `second`.
    lead, leads = 0, []
    for own, other, cost in zip(ours, lane(evidence, second), costs, strict=True):
        leads.append(lead := lead + own - other)
        lead = max(-cost, min(lead, cost))
    is_first, cuts = lead >= 0, []
    for at in reversed(range(len(leads) - 1)):
        if (-leads[at] if is_first else leads[at]) > costs[at]:
            is_first = not is_first
            cuts.append(at + 1)
    return cuts[::-1]


def _winner(evidence: int) -> int:
    scores = unpacked(evidence)
    return scores.index(max(scores))


@cache
def _prior(default: str) -> int:
    ours = sum(LANE[code] for code in LANGUAGES)
    return _OUR_LEAD * ours + _DEFAULT_LEAD * LANE[language(default).code]


@cache
def _leads(default: str) -> tuple[int, ...]:
    return unpacked(_prior(default))
