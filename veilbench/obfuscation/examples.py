"""A mild example of each built-in recipe, made by the real code."""

from itertools import count

from veilbench.languages.records import LANGUAGES
from veilbench.obfuscation.api import obfuscate
from veilbench.obfuscation.english.abbreviations import ABBREVIATION
from veilbench.obfuscation.korean.rules import RULES
from veilbench.obfuscation.recipes import RECIPES

_SENTENCES = {f"ko/{rule.name}": rule.example for rule in RULES}


def example_of(name: str) -> tuple[str, str]:
    """The sentence before and after, at the first seed that shows every layer of the recipe."""
    recipe = RECIPES[name]
    text = _SENTENCES.get(name, LANGUAGES[recipe.language].example)
    results = (obfuscate(text, recipe, seed=seed) for seed in count())
    return text, next(
        result.text
        for result in results
        if not recipe.abbreviations or any(ABBREVIATION in edit.rules for edit in result.edits)
    )
