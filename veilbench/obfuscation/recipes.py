"""The table of built-in recipes."""

from collections.abc import Iterator
from os import PathLike

from veilbench.errors import VeilbenchError, unknown_name
from veilbench.languages.records import LANGUAGES, language
from veilbench.obfuscation.english.policies import POLICIES
from veilbench.obfuscation.english.techniques import SUBSTITUTION_RATE
from veilbench.obfuscation.korean.rules import LEVELS, RULES
from veilbench.obfuscation.recipe import Recipe, technique_names
from veilbench.user_code import names_user_code

ABBREVIATION_RATE = 0.25

_LATIN = {
    "substitution": (
        f"Letters become leetspeak: each with chance {SUBSTITUTION_RATE}, and at least one."
    ),
    "phonetic": "Respelled to sound the same; ch, sh and th stay whole.",
    "spacing": "Split once, twice, or at every letter.",
    "masking": "A stretch of the interior is hidden by * or #.",
    "elongation": "One or two letters are written two to four times.",
    "composite": "Two or three of substitution, phonetic, spacing, masking and elongation.",
    "homoglyph": "Letters become look-alikes from Unicode's confusables.",
    "zero_width": "Invisible characters go inside the word.",
    "font": "Written in full-width, circled or mathematical letters.",
    "emoji": "Letters become emoji of the same shape.",
    "dropped_vowels": "Vowels after the first letter are left out.",
    "swapped_letters": "Two neighbouring letters change places.",
    "mixed_case": "Letters change case at random.",
    "reversed": "Written backwards.",
    "padding": "A sign goes between the letters, or filler on both sides.",
    "markup": "Markdown, an HTML entity or a game's colour code goes inside the word.",
}
_KOREAN = {
    **{
        level: f"{count} of the {len(RULES)} rules, or as many as fit."
        for level, count in LEVELS.items()
    },
    **{rule.name: f"Rule {rule.number}. {rule.description}" for rule in RULES},
    "initials": "The first two syllables shrink to their initial consonants.",
    "keyboard": "Typed with the keyboard left in English.",
}
_COMPOSITE_WITHOUT_SOUNDS = "Two or three of substitution, spacing, masking and elongation."


def _recipes(code: str) -> Iterator[Recipe]:
    names = technique_names(code)
    if LANGUAGES[code].script == "Hangul":
        for name in names:
            yield Recipe(name, {name: 1}, description=_KOREAN[name.partition("/")[2]])
        return
    descriptions = _LATIN if code == "en" else _LATIN | {"composite": _COMPOSITE_WITHOUT_SOUNDS}
    for name in names:
        yield Recipe(f"{code}/{name}", {name: 1}, language=code, description=descriptions[name])
    policies = [
        {name: share for name, share in policy.items() if name in names}
        for policy in POLICIES.values()
    ]
    yield Recipe(
        f"{code}/mixed",
        policies,
        language=code,
        description="Each text draws one of three policies, and each target a technique.",
    )
    if code == "en":
        yield Recipe(
            "en/realistic",
            policies,
            abbreviations=ABBREVIATION_RATE,
            description="The edits of en/mixed, plus chat abbreviations of other words.",
        )


RECIPES = {recipe.name: recipe for code in LANGUAGES for recipe in _recipes(code)}


def recipes_of(code: str) -> list[str]:
    """The names of a language's built-in recipes."""
    return [name for name, recipe in RECIPES.items() if recipe.language == language(code).code]


def resolve_recipe(recipe: str | PathLike[str] | Recipe) -> Recipe:
    """A built-in name, the path of a TOML file, `file.py:name`, `module:name`, or a Recipe."""
    if isinstance(recipe, Recipe):
        return recipe
    if isinstance(recipe, str) and recipe in RECIPES:
        return RECIPES[recipe]
    if str(recipe).lower().endswith(".toml"):
        return Recipe.from_toml(recipe)
    if names_user_code(recipe):
        return Recipe.from_code(recipe)
    prefix = str(recipe).partition("/")[0]
    if prefix in LANGUAGES:
        raise unknown_name("recipe", recipe, recipes_of(prefix))
    raise VeilbenchError(
        f"{unknown_name('recipe', recipe, recipes_of('en'))} `veilbench recipes` lists those of "
        f"{', '.join(LANGUAGES)}. Your own is a .toml file or file.py:name."
    )
