"""veilbench restore"""

import argparse

from veilbench.cli.llm_options import add_llm_arguments, llm_from_options
from veilbench.cli.transforming import add_transform_arguments, run_transform
from veilbench.restoration.methods import METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method",
        required=True,
        metavar="NAME",
        help="; ".join(f"{name} ({method.summary})" for name, method in METHODS.items()),
    )
    add_transform_arguments(parser, "restored")
    add_llm_arguments(parser)


def run(options: argparse.Namespace) -> int:
    from veilbench.files.run.transforms import Restoration

    transform = Restoration(options.method, llm_from_options(options))
    return run_transform(options, transform, other_inputs=[options.replies])
