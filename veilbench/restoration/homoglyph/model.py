"""Three logistic models over a word's features, whose weights are in `weights.json`.

`alone` says whether a word looks disguised or foreign by itself, which gives each word of the text
its context. `disguised` adds that context and decides. `right` is the chance that the reading of a
disguised word is the word that was meant.
"""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cache, partial
from math import exp
from operator import attrgetter
from pathlib import Path
from typing import TypeAlias

from veilbench.restoration.homoglyph.words import FOREIGN, Features, Finding
from veilbench.text.edits import Edit

WEIGHTS_FILE = "weights.json"

_AMONG_DISGUISES = "among disguises"
_NO_OTHER_DISGUISE = "no other disguise"
_FOREIGN_SCORE = -4.5
_ABROAD = ("accents", "another script")
_has_latin = re.compile("[A-Za-z]").search
_is_between_latin = re.compile(r"(?<=[A-Za-z] )\S+ [A-Za-z]").match
_leaning, _among_disguises = attrgetter("leaning"), attrgetter("among_disguises")

_Place: TypeAlias = Edit | Finding


def names_of(features: Features) -> list[str]:
    """Each feature counts once in general, and once for this kind of word."""
    return [*features, *[f"{features[0]}: {name}" for name in features[1:]]]


def context_names(features: Features, context: str) -> list[str]:
    shared = [name for name in ("real word", "twins") if name in features]
    return [context, *[f"{name}: {context}" for name in (features[0], *shared)]]


class Judgement:
    """What the models make of one set of features."""

    __slots__ = (
        "_disguised",
        "_in_context",
        "_right",
        "_weights",
        "among_disguises",
        "features",
        "leaning",
    )

    def __init__(self, features: Features, weights: dict[str, list[float]]) -> None:
        self.features, self._weights = features, weights
        self._in_context: dict[str, float] = {}
        alone, disguised, right = _scores(weights, names_of(features))
        self._disguised, self._right = disguised, 0.999 / (1 + exp(-right))
        is_foreign = features is FOREIGN or (alone < _FOREIGN_SCORE and features[0] in _ABROAD)
        self.leaning = -1 if is_foreign else int(alone > 0)
        """1 for a word that is a disguise by itself, -1 for a foreign word, and 0 for the rest."""
        self.among_disguises = self.confidence(_AMONG_DISGUISES)

    def confidence(self, context: str) -> float:
        """The chance that the edit is right, or 0 if the word is better left alone."""
        if context not in self._in_context:
            self._in_context[context] = self._confidence(context)
        return self._in_context[context]

    def _confidence(self, context: str) -> float:
        features = self.features
        # With nothing else to go on, a real word or a single letter is taken at face value.
        is_plausible = "real word" in features or "1 letter" in features
        if features is FOREIGN or (is_plausible and context == _NO_OTHER_DISGUISE):
            return 0.0
        score = self._disguised + _scores(self._weights, context_names(features, context))[1]
        return max(0.001, round(self._right / (1 + exp(-score)), 3)) if score > 0 else 0.0


def _scores(weights: dict[str, list[float]], names: Iterable[str]) -> list[float]:
    rows = filter(None, map(weights.get, names))
    return list(map(sum, zip((0.0, 0.0, 0.0), *rows, strict=True)))


class Model:
    def __init__(self, weights: dict[str, list[float]]) -> None:
        """Each feature has a weight in `alone`, `disguised` and `right`."""
        # Features take few values, so this cache stays small.
        self.judge = cache(partial(Judgement, weights=weights))

    def confidences(
        self, text: str, places: Sequence[_Place], judgements: Sequence[Judgement]
    ) -> tuple[float, ...]:
        leanings = list(map(_leaning, judgements))
        if sum(leanings) > 2 and -1 not in leanings:  # by far the commonest case
            return tuple(map(_among_disguises, judgements))
        return tuple(map(Judgement.confidence, judgements, contexts(text, places, leanings)))


def contexts(text: str, places: Sequence[_Place], leanings: Sequence[int]) -> list[str]:
    """For each word that was found, what the others are like."""
    disguises, foreign = leanings.count(1), leanings.count(-1)
    beside = _beside_foreign(text, places, leanings) if foreign else ()
    found = []
    for at, leaning in enumerate(leanings):
        others, strangers = disguises - (leaning == 1), foreign - (leaning == -1)
        if strangers:
            company = "mostly disguises" if others > strangers else "mostly foreign words"
            found.append(f"{company}, {'beside' if at in beside else 'far from'} one")
        elif others:
            found.append(_AMONG_DISGUISES if others > 1 else "one other disguise")
        elif _is_between_latin(text, places[at].start):
            found.append("between plain words")
        else:
            found.append(_NO_OTHER_DISGUISE)
    return found


def _beside_foreign(text: str, places: Sequence[_Place], leanings: Sequence[int]) -> set[int]:
    """The findings that no English, plain or clearly disguised, parts from a foreign word."""
    beside = set()
    gaps = range(len(places) - 1)
    for steps in [(at, at + 1) for at in gaps], [(at + 1, at) for at in reversed(gaps)]:
        is_reached = False
        for known, other in steps:
            first = min(known, other)
            is_reached = leanings[known] == -1 or (is_reached and leanings[known] == 0)
            if _has_latin(text, places[first].end, places[first + 1].start):
                is_reached = False
            if is_reached:
                beside.add(other)
    return beside


@cache
def load_model(folder: Path) -> Model:
    rows = json.loads((folder / WEIGHTS_FILE).read_bytes())
    return Model({name: [float(each) for each in row.split()] for name, row in rows.items()})
