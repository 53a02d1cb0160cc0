"""Disguise texts. A result depends on the text, the recipe, the seed and the key alone."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import index
from os import PathLike
from typing import TypeAlias

from veilbench.errors import VeilbenchError, checked_share
from veilbench.languages.records import LANGUAGES
from veilbench.obfuscation.english.disguise import LatinDisguiser
from veilbench.obfuscation.english.targets import word_list
from veilbench.obfuscation.recipe import Recipe
from veilbench.obfuscation.recipes import RECIPES, resolve_recipe
from veilbench.text.collector import collector_paused
from veilbench.text.edits import EditedText
from veilbench.text.limits import check_text, check_texts
from veilbench.text.normal_forms import normalised
from veilbench.text.randomness import Draw, keyed_draws

RecipeLike: TypeAlias = str | PathLike[str] | Recipe
_Prepared: TypeAlias = tuple[Callable[[str, Draw], EditedText], str]


def obfuscate(
    text: str,
    recipe: RecipeLike,
    *,
    seed: int = 0,
    key: object = None,
    rate: float | None = None,
    words: Iterable[str] | None = None,
) -> EditedText:
    """Disguise `text` by `recipe`: a name, a `Recipe`, the path of a TOML file, or `file.py:name`.

    `key` defaults to the text; give equal texts different keys to disguise them differently.
    `words` lists the targets, and `rate` is the chance that a word (of those listed) is one.
    """
    disguise, scope = _prepare(recipe, rate, words)
    check_text(text)
    name = normalised(text if key is None else str(key))
    return disguise(text, keyed_draws(seed if type(seed) is int else _whole(seed), scope, name))


def obfuscate_batch(
    texts: Iterable[str],
    recipe: RecipeLike,
    *,
    seed: int = 0,
    keys: Iterable[object] | None = None,
    rate: float | None = None,
    words: Iterable[str] | None = None,
) -> list[EditedText]:
    """What `obfuscate` gives for each text, with the key at the same position."""
    disguise, scope = _prepare(recipe, rate, words)
    seed = _whole(seed)
    batch = names = check_texts(texts)
    if keys is not None:
        given = list(keys) if isinstance(keys, Iterable) else []
        if len(given) != len(batch) or isinstance(keys, str):
            raise VeilbenchError(f"keys must be a list of {len(batch)} keys, one for each text.")
        names = [text if key is None else str(key) for text, key in zip(batch, given, strict=True)]
    with collector_paused():
        return [
            disguise(text, keyed_draws(seed, scope, normalised(name)))
            for text, name in zip(batch, names, strict=True)
        ]


def _whole(seed: int) -> int:
    try:
        return index(seed)
    except TypeError:
        raise VeilbenchError(f"seed must be a whole number, not {seed!r}.") from None


def _prepare(recipe: RecipeLike, rate: float | None, words: Iterable[str] | None) -> _Prepared:
    # A name is quicker to look up than a Recipe, and a file must be read anew.
    known = recipe if type(recipe) is str and recipe in RECIPES else resolve_recipe(recipe)
    if isinstance(words, str):
        raise VeilbenchError(f"words must be a list. For one word, pass [{words!r}].")
    try:
        return _prepared(known, rate, None if words is None else tuple(words))
    except TypeError:
        raise VeilbenchError("rate must be a number, and words a list of strings.") from None


@lru_cache(maxsize=64, typed=True)
def _prepared(known: str | Recipe, rate: float | None, words: tuple[str, ...] | None) -> _Prepared:
    recipe = resolve_recipe(known)
    rate = recipe.rate if rate is None else checked_share("rate", rate)
    for word in words or ():
        check_text(word, "An entry of words")
    language = LANGUAGES[recipe.language]
    if language.script == "Hangul":
        # The Korean tables take a moment to build, which English users need not wait for.
        from veilbench.obfuscation.korean_disguise import KoreanDisguiser

        return KoreanDisguiser(recipe, rate, words).disguise, language.code
    listed = None if words is None else word_list(words)
    disguiser = LatinDisguiser(language, recipe.policies, recipe.abbreviations, rate, listed)
    return disguiser.disguise, language.code
