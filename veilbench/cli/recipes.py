"""veilbench recipes"""

import argparse

from veilbench.languages.records import LANGUAGES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", choices=LANGUAGES, help="list only this language")


def run(options: argparse.Namespace) -> int:
    from veilbench.obfuscation.examples import example_of
    from veilbench.obfuscation.recipes import RECIPES

    for name, recipe in RECIPES.items():
        if options.language in (None, recipe.language):
            original, disguised = example_of(name)
            shown = "".join(c if c.isprintable() else f"<U+{ord(c):04X}>" for c in disguised)
            print(f"{name}\n    {recipe.description}\n    {original}  ->  {shown}")
    return 0
