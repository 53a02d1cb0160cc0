"""Which disguises an audit tries, and on which rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from veilbench.auditing.defence import Defence, make_defence
from veilbench.auditing.languages import default_languages, recipe_languages, row_languages
from veilbench.errors import VeilbenchError
from veilbench.obfuscation.api import obfuscate_batch
from veilbench.obfuscation.recipe import Recipe
from veilbench.obfuscation.recipes import recipes_of, resolve_recipe
from veilbench.text.edits import EditedText

CLEAN, SEARCH = "clean", "search"
RATES = (0.25, 0.5, 1.0)
NOTHING_CHANGED = (
    "The recipes changed none of the rows, so there is nothing to report. Check --column, "
    "--recipe and --language: veilbench disguises Korean and languages in Latin letters."
)


class Condition(NamedTuple):
    """No `rate` leaves the choice of words to the recipe."""

    recipe: str
    rate: float | None = None

    @property
    def column(self) -> str:
        return "default" if self.rate is None else f"rate {self.rate:g}"

    @property
    def kind(self) -> str:
        """`clean` also for `ko/clean`, and `search` for `ko/search`."""
        return self.recipe.rpartition("/")[2]


@dataclass(frozen=True)
class Plan:
    languages: list[str]
    """Each row's language."""
    disguised_as: list[str | None]
    """For each row, the language whose recipes it gets, or None if no chosen recipe fits it."""
    recipes: dict[str, Recipe]
    rates: tuple[float, ...]
    words: Sequence[str] | None
    defence: Defence | None
    seed: int

    @property
    def method(self) -> str | None:
        return self.defence.name if self.defence else None

    @property
    def language_counts(self) -> dict[str, int]:
        """Rows by language, the commonest first."""
        return dict(Counter(sorted(self.languages)).most_common())

    @property
    def left_undisguised(self) -> dict[str, int]:
        """By language, the rows that no chosen recipe fits."""
        pairs = zip(self.languages, self.disguised_as, strict=True)
        return dict(Counter(code for code, chosen in pairs if chosen is None))

    def rows_for(self, recipe: Recipe) -> list[int]:
        return [row for row, code in enumerate(self.disguised_as) if code == recipe.language]

    def disguise(self, texts: list[str], recipe: Recipe, rate: float | None) -> list[EditedText]:
        words = self.words if rate is None else None
        return obfuscate_batch(texts, recipe, seed=self.seed, rate=rate, words=words)


def make_plan(
    texts: Sequence[str],
    language: str | None,
    recipes: Sequence[Any],
    rates: Sequence[float],
    words: Sequence[str] | None,
    restore: Any,
    min_confidence: float | None,
    seed: int,
) -> Plan:
    """Bad settings stop here, before a model is loaded."""
    languages = row_languages(texts, language)
    wanted = recipes or [
        name for code in default_languages(texts, languages) for name in recipes_of(code)
    ]
    chosen: dict[str, Recipe] = {}
    for recipe in map(resolve_recipe, wanted):
        is_reserved = Condition(recipe.name).kind in (CLEAN, SEARCH)
        if is_reserved or chosen.setdefault(recipe.name, recipe) != recipe:
            raise VeilbenchError(f"The recipe name {recipe.name!r} is taken. Give it another.")
    available = list(dict.fromkeys(recipe.language for recipe in chosen.values()))
    disguised_as = recipe_languages(texts, languages, available)
    if not any(disguised_as):
        raise VeilbenchError(NOTHING_CHANGED)
    defence = make_defence(restore, min_confidence, sorted(set(languages)))
    plan = Plan(languages, disguised_as, chosen, tuple(sorted(set(rates))), words, defence, seed)
    for rate in (None, *plan.rates):
        plan.disguise([], next(iter(chosen.values())), rate)
    return plan
