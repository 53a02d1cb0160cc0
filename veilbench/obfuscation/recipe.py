"""A recipe: which techniques disguise a text, and how often each."""

import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from veilbench.errors import VeilbenchError, checked_share, is_number, unknown_name
from veilbench.languages import records
from veilbench.obfuscation.english.disguise import ENGLISH_ONLY, TECHNIQUES
from veilbench.obfuscation.korean.rules import LEVELS, RULES
from veilbench.obfuscation.korean.typing_tricks import TRICKS
from veilbench.obfuscation.user_technique import UserTechnique
from veilbench.user_code import UserCode, load_user_code

Policy: TypeAlias = tuple[tuple[str | UserTechnique, float], ...]

_KOREAN = tuple(f"ko/{name}" for name in (*LEVELS, *(rule.name for rule in RULES), *TRICKS))
_TOML_KEYS = ("name", "techniques", "language", "rate", "abbreviations", "description")


@dataclass(frozen=True, init=False)
class Recipe:
    """`techniques` maps names to weights: `Recipe("mine", {"masking": 3, "spacing": 1})`.

    In place of a name, a function of a word and a draw is a technique of your own. `draw()` gives
    the next whole number below 65,536 from the text's own stream, so results can be reproduced.

    Each target draws its own technique, but Korean ones (`ko/liaison`, `ko/hard`) are drawn once
    per text. Given a list of such mappings, each text first draws one as its policy. `language`
    chooses the default targets; without it, it is the names' prefix, or English. `rate` is the
    default for `obfuscate`, and `abbreviations` the chance that a phrase which is no target is
    shortened.
    """

    name: str
    policies: tuple[Policy, ...]
    language: str
    rate: float | None
    abbreviations: float
    description: str

    def __init__(
        self,
        name: str,
        techniques: Mapping[Any, float] | Sequence[Mapping[Any, float]],
        *,
        language: str | None = None,
        rate: float | None = None,
        abbreviations: float = 0.0,
        description: str = "",
    ) -> None:
        given = (techniques if isinstance(techniques, list | tuple) else [techniques]) or [{}]
        tables = [weights if isinstance(weights, Mapping) else {} for weights in given]
        code = _language_of_recipe(name, [key for weights in tables for key in weights], language)
        if checked_share("abbreviations", abbreviations) and code != "en":
            raise _mixture(name, {code, "en"})
        vars(self).update(
            name=str(name),
            policies=tuple(_checked_policy(weights, code) for weights in tables),
            language=code,
            rate=None if rate is None else checked_share("rate", rate),
            abbreviations=float(abbreviations),
            description=str(description),
        )

    @classmethod
    def from_toml(cls, path: str | PathLike[str]) -> "Recipe":
        """The keys are this class's arguments, and `name` defaults to the file's."""
        try:
            fields = tomllib.loads(Path(path).read_text("utf-8-sig"))
            for key in fields:
                if key not in _TOML_KEYS:
                    raise unknown_name("key", key, _TOML_KEYS)
            return cls(**{"name": Path(path).stem, "techniques": {}, **fields})
        except (OSError, ValueError) as error:
            raise VeilbenchError(f"Cannot use the recipe {path} (UTF-8 TOML): {error}") from error

    @classmethod
    def from_code(cls, spec: str | PathLike[str]) -> "Recipe":
        """`file.py:name` or `module:name`, which is a `Recipe`, or one technique for English."""
        code = load_user_code(str(spec))
        recipe = code.value
        if not isinstance(recipe, Recipe):
            if not callable(recipe):
                raise VeilbenchError(
                    f"{code.name} is {type(recipe).__name__}. A recipe must be a veilbench.Recipe, "
                    "or a function of a word and a draw."
                )
            recipe = cls(code.name, {UserTechnique(code): 1})
        home, _, name = str(spec).rpartition(":")
        loaded = object.__new__(cls)
        vars(loaded).update(vars(recipe))
        vars(loaded)["_origin"] = f"{code.source if home.endswith('.py') else home}:{name}", code
        return loaded

    def __reduce_ex__(self, protocol: Any) -> Any:
        """A function from a user's file cannot be pickled, so a worker loads the file itself."""
        origin: tuple[str, UserCode] | None = vars(self).get("_origin")
        if origin is None:
            return super().__reduce_ex__(protocol)
        return _reloaded, (origin[0], origin[1].fingerprint)


@lru_cache(maxsize=8)
def _reloaded(spec: str, fingerprint: str) -> Recipe:
    """The fingerprint keeps this cache, and that of `datasets`, from serving code since edited."""
    return Recipe.from_code(spec)


def _language_of_recipe(name: str, techniques: Sequence[object], given: str | None) -> str:
    prefixes = {each.partition("/")[0] for each in techniques if isinstance(each, str)}
    codes = prefixes & records.LANGUAGES.keys()
    if given is not None:
        codes.add(records.language(given).code)
    if codes == {"ko"} and not prefixes.isdisjoint(TECHNIQUES) and given is None:
        codes.add("en")
    if len(codes) > 1:
        raise _mixture(name, codes)
    return codes.pop() if codes else "en"


def _mixture(name: str, codes: set[str]) -> VeilbenchError:
    mixed = " and ".join(sorted(records.language(code).name for code in codes))
    return VeilbenchError(f"The recipe {name!r} mixes {mixed}. Write one for each language.")


def technique_names(code: str) -> list[str]:
    """The techniques of a language, as a recipe holds them."""
    if records.language(code).script == "Hangul":
        return list(_KOREAN)
    return [name for name in TECHNIQUES if code == "en" or name not in ENGLISH_ONLY]


def _checked_policy(weights: Mapping[Any, Any], code: str) -> Policy:
    """Sorted by name, so that the order in which they were written changes no row."""
    policy = []
    for given, weight in weights.items():
        technique = _checked_technique(given, code)
        if not is_number(weight) or not 0 <= weight < math.inf:
            raise VeilbenchError(
                f"The weight of {_name(technique)} must be 0 or more, not {weight!r}."
            )
        if weight:
            policy.append((technique, float(weight)))
    if not policy:
        raise VeilbenchError(
            "A recipe needs `techniques`, a table of names and weights such as masking = 1."
        )
    return tuple(sorted(policy, key=lambda entry: (_name(entry[0]), entry[1])))


def _checked_technique(given: object, code: str) -> str | UserTechnique:
    if callable(given):
        return given if isinstance(given, UserTechnique) else UserTechnique(load_user_code(given))
    known = technique_names(code)
    bare = str(given).removeprefix(f"{code}/")
    for name in bare, f"{code}/{bare}":
        if name in known:
            return name
    raise unknown_name(f"{records.language(code).name} technique", given, known)


def _name(technique: str | UserTechnique) -> str:
    return technique if isinstance(technique, str) else technique.name
