"""The table of built-in recipes."""

from os import PathLike

from veilbench.errors import unknown_name
from veilbench.obfuscation.english.policies import POLICIES
from veilbench.obfuscation.english.techniques import SUBSTITUTION_RATE
from veilbench.obfuscation.korean.rules import LEVELS, RULES
from veilbench.obfuscation.recipe import Recipe

ABBREVIATION_RATE = 0.25

_ENGLISH = {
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
}
_KOREAN = {
    **{
        level: f"{count} of the {len(RULES)} rules, or as many as fit."
        for level, count in LEVELS.items()
    },
    **{rule.name: f"Rule {rule.number}. {rule.description}" for rule in RULES},
}

RECIPES = {
    recipe.name: recipe
    for recipe in (
        *(Recipe(f"en/{name}", {name: 1}, description=text) for name, text in _ENGLISH.items()),
        Recipe(
            "en/mixed",
            list(POLICIES.values()),
            description="Each text draws one of three policies, and each target a technique.",
        ),
        Recipe(
            "en/realistic",
            list(POLICIES.values()),
            abbreviations=ABBREVIATION_RATE,
            description="The edits of en/mixed, plus chat abbreviations of other words.",
        ),
        *(Recipe(f"ko/{key}", {f"ko/{key}": 1}, description=text) for key, text in _KOREAN.items()),
    )
}


def resolve_recipe(recipe: str | PathLike[str] | Recipe) -> Recipe:
    """A built-in name, the path of a TOML file, or a Recipe."""
    if isinstance(recipe, Recipe):
        return recipe
    if isinstance(recipe, str) and recipe in RECIPES:
        return RECIPES[recipe]
    if str(recipe).lower().endswith(".toml"):
        return Recipe.from_toml(recipe)
    raise unknown_name("recipe", recipe, RECIPES)
