"""Which disguises an audit tries, and the texts that they give."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from veilbench.errors import VeilbenchError, unknown_name
from veilbench.obfuscation.api import obfuscate_batch
from veilbench.obfuscation.recipe import Recipe
from veilbench.obfuscation.recipes import RECIPES, resolve_recipe
from veilbench.restoration.api import restore_batch
from veilbench.text.edits import EditedText

CLEAN = "clean"
LANGUAGES = {"en": "English", "ko": "Korean"}
RATES = (0.25, 0.5, 1.0)
_HANGUL = re.compile("[가-힣ㄱ-ㅣᄀ-ᇿ]")


class Condition(NamedTuple):
    """No `rate` leaves the choice of words to the recipe."""

    recipe: str
    rate: float | None = None

    @property
    def column(self) -> str:
        return "default" if self.rate is None else f"rate {self.rate:g}"


class Trial(NamedTuple):
    """Every row under one condition."""

    condition: Condition
    disguised: list[EditedText]
    restored: list[str] | None

    @property
    def texts(self) -> list[str]:
        return [result.text for result in self.disguised] + (self.restored or [])


@dataclass(frozen=True)
class Plan:
    language: str
    recipes: dict[str, Recipe]
    rates: tuple[float, ...]
    words: Sequence[str] | None
    method: str | None
    seed: int

    def trials(self, texts: list[str]) -> Iterator[list[Trial]]:
        """The clean rows, then one recipe at a time, so that memory holds only one."""
        clean = [EditedText(text, ()) for text in texts]
        known = self._restorations(texts, {})
        yield [self._trial(Condition(CLEAN), clean, known)]
        for name, recipe in tqdm(self.recipes.items(), desc="audit", unit="recipe", delay=2):
            yield [
                self._trial(Condition(name, rate), self.disguise(texts, recipe, rate), known)
                for rate in (None, *self.rates)
            ]

    def disguise(self, texts: list[str], recipe: Recipe, rate: float | None) -> list[EditedText]:
        words = self.words if rate is None else None
        return obfuscate_batch(texts, recipe, seed=self.seed, rate=rate, words=words)

    def _trial(self, condition: Condition, rows: list[EditedText], known: dict[str, str]) -> Trial:
        texts = [row.text for row in rows]
        restored = self._restorations(texts, known)
        return Trial(condition, rows, [restored[text] for text in texts] if self.method else None)

    def _restorations(self, texts: list[str], known: dict[str, str]) -> dict[str, str]:
        if self.method is None:
            return {}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        results = restore_batch(new, self.method)
        return known | {text: result.text for text, result in zip(new, results, strict=True)}


def korean_share(texts: Sequence[str]) -> float:
    return sum(1 for text in texts if _HANGUL.search(text)) / len(texts)


def make_plan(
    texts: Sequence[str],
    language: str | None,
    recipes: Sequence[str | Path | Recipe] | None,
    rates: Sequence[float],
    words: Sequence[str] | None,
    restore: str | bool,
    seed: int,
) -> Plan:
    language = language or ("ko" if korean_share(texts) >= 0.5 else "en")
    if language not in LANGUAGES:
        raise unknown_name("language", language, LANGUAGES)
    wanted = recipes or [name for name in RECIPES if name.startswith(f"{language}/")]
    chosen: dict[str, Recipe] = {}
    for recipe in map(resolve_recipe, wanted):
        if recipe.name == CLEAN or chosen.setdefault(recipe.name, recipe) != recipe:
            raise VeilbenchError(f"The recipe name {recipe.name!r} is taken. Give it another.")
    method = language if restore is True else restore or None
    plan = Plan(language, chosen, tuple(sorted(set(rates))), words, method, seed)
    # Bad settings stop here, before a model is loaded.
    for rate in (None, *plan.rates):
        plan.disguise([], next(iter(chosen.values())), rate)
    if method:
        restore_batch([], method)
    return plan
