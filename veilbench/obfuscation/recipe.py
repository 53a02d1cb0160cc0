"""A recipe: which techniques disguise a text, and how often each."""

import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from veilbench.errors import VeilbenchError, checked_share, is_number, unknown_name
from veilbench.obfuscation.english.disguise import TECHNIQUES
from veilbench.obfuscation.korean.rules import LEVELS, RULES

KOREAN_TECHNIQUES = tuple(f"ko/{name}" for name in (*LEVELS, *(rule.name for rule in RULES)))
_TOML_KEYS = ("name", "techniques", "rate", "abbreviations", "description")


@dataclass(frozen=True, init=False)
class Recipe:
    """`techniques` maps names to weights: `Recipe("mine", {"masking": 3, "spacing": 1})`.

    Each English target draws its own technique. Korean names (`ko/liaison`, `ko/hard`) are drawn
    once per text. Given a list of such mappings, each text first draws one as its policy.
    `rate` is the default for `obfuscate`, and `abbreviations` the chance that a phrase which is
    no target is shortened.
    """

    name: str
    policies: tuple[tuple[tuple[str, float], ...], ...]
    rate: float | None
    abbreviations: float
    description: str

    def __init__(
        self,
        name: str,
        techniques: Mapping[str, float] | Sequence[Mapping[str, float]],
        *,
        rate: float | None = None,
        abbreviations: float = 0.0,
        description: str = "",
    ) -> None:
        policies = techniques if isinstance(techniques, list | tuple) else [techniques]
        vars(self).update(
            name=str(name),
            policies=tuple(map(_checked_policy, policies or [{}])),
            rate=None if rate is None else checked_share("rate", rate),
            abbreviations=checked_share("abbreviations", abbreviations),
            description=str(description),
        )
        korean = {name in KOREAN_TECHNIQUES for policy in self.policies for name, _ in policy}
        if True in korean and (False in korean or abbreviations):
            raise VeilbenchError(
                f"The recipe {name!r} mixes English and Korean. Write one for each language."
            )

    @property
    def language(self) -> str:
        return "ko" if self.policies[0][0][0] in KOREAN_TECHNIQUES else "en"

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


def _checked_policy(weights: object) -> tuple[tuple[str, float], ...]:
    """Sorted by name, so that the order in which they were written changes no row."""
    policy = []
    for name, weight in weights.items() if isinstance(weights, Mapping) else ():
        technique = str(name).removeprefix("en/")
        if technique not in TECHNIQUES and technique not in KOREAN_TECHNIQUES:
            raise unknown_name("technique", name, (*TECHNIQUES, *KOREAN_TECHNIQUES))
        if not is_number(weight) or not 0 <= weight < math.inf:
            raise VeilbenchError(f"The weight of {name} must be 0 or more, not {weight!r}.")
        if weight:
            policy.append((technique, float(weight)))
    if not policy:
        raise VeilbenchError(
            "A recipe needs `techniques`, a table of names and weights such as masking = 1."
        )
    return tuple(sorted(policy))
