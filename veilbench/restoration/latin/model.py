"""The fitted part of the restorer: a weight for each named feature, and counts of words."""

import json
from functools import lru_cache
from itertools import repeat
from operator import mul
from pathlib import Path
from typing import Any

from veilbench.errors import VeilbenchError
from veilbench.restoration.shipped import read_statistics

SHIPPED = Path(__file__).with_name("data")
BASE_LANGUAGE = "en"  # it has by far the most data, so the others start from its weights

Features = dict[str, float]
Group = tuple[str, str]
"""A reading's family of disguise, such as "masked", and its kind of word, such as "abusive"."""


def scopes(group: Group) -> tuple[str, ...]:
    """A feature has a weight in each of these, and they add up. So a rare group borrows."""
    family, kind = group
    return "any", family, kind, f"{family} {kind}"


class Model:
    def __init__(self, tables: dict[str, Any]) -> None:
        self.weights: dict[str, Features] = tables["weights"]
        self.disguised: dict[str, int] = tables["disguised"]
        self.pairs: dict[str, float] = tables["pairs"]
        self.abroad = frozenset(tables["abroad"].split())
        self._summed: dict[Group, Features] = {}

    def score(self, group: Group, features: Features) -> float:
        """The log of the odds that these features give a reading against leaving the text."""
        if (weights := self._summed.get(group)) is None:
            weights = {}
            for scope in scopes(group):
                for name, weight in self.weights.get(scope, {}).items():
                    weights[name] = weights.get(name, 0.0) + weight
            self._summed[group] = weights
        total: float = sum(map(mul, map(weights.get, features, repeat(0.0)), features.values()))
        return total


def file_name(language: str) -> str:
    return f"{language}.json"


@lru_cache(maxsize=16)
def shipped_tables(language: str) -> dict[str, Any]:
    """A language that nobody has fitted yet gets the weights of the base language."""
    base = read_statistics(SHIPPED, file_name(BASE_LANGUAGE)) if language != BASE_LANGUAGE else {}
    if not (SHIPPED / file_name(language)).exists():
        return {**base, "disguised": {}, "pairs": {}}
    return {**base, **read_statistics(SHIPPED, file_name(language))}


def load_model(language: str, folder: Path | None) -> Model:
    if folder is None:
        return Model(shipped_tables(language))
    try:
        fitted = read_statistics(folder, file_name(language))
        return Model({**shipped_tables(language), **fitted, "weights": fitted["weights"]})
    except (OSError, json.JSONDecodeError, KeyError, TypeError) as error:
        raise VeilbenchError(
            f"{folder} holds no readable {file_name(language)}. Write one with "
            f"`veilbench fit {language} --out DIR`, or leave out the folder."
        ) from error
