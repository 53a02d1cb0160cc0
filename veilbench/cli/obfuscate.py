"""veilbench obfuscate"""

import argparse
from pathlib import Path

from veilbench.cli.read_options import positive
from veilbench.cli.transforming import add_transform_arguments, run_transform


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("disguise").add_argument
    add("--recipe", required=True, help="a name from `veilbench recipes`, or a TOML file")
    add("--rate", type=float, help="the share of all words to target, from 0 to 1")
    add("--words", type=Path, metavar="FILE", help="the words to target, one on each line")
    add("--variants", type=positive, default=1, metavar="N", help="N rows, each its own draw")
    add("--seed", type=int, default=0, help="default: 0")
    add("--id-column", metavar="NAME", help="draw by this column, so that equal texts differ")
    add_transform_arguments(parser, "obfuscated")


def run(options: argparse.Namespace) -> int:
    from veilbench.files.read.words import read_words
    from veilbench.files.run.transforms import Obfuscation
    from veilbench.obfuscation.recipes import resolve_recipe

    words = read_words(options.words) if options.words else None
    return run_transform(
        options,
        Obfuscation(resolve_recipe(options.recipe), options.seed, options.rate, words),
        variants=options.variants,
        id_column=options.id_column,
        other_inputs=[options.words, options.recipe],
    )
