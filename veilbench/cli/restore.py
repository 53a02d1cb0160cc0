"""veilbench restore"""

import argparse
from pathlib import Path
from typing import Any

from veilbench.cli.llm_options import add_llm_arguments, llm_from_options
from veilbench.cli.transforming import add_transform_arguments, run_transform
from veilbench.errors import VeilbenchError
from veilbench.restoration.methods import METHODS
from veilbench.restoration.restorer import ENGINES, Restorer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    named = "; ".join(f"{name} ({method.summary})" for name, method in METHODS.items())
    parser.add_argument(
        "--method",
        required=True,
        metavar="SPEC",
        help=f"{named}; or file.py:name, your own function from a list of texts to a list of texts",
    )
    add = parser.add_argument_group(f"options of {', '.join(ENGINES)}").add_argument
    add("--min-confidence", type=float, metavar="P", help="make no edit less sure than P (0 to 1)")
    add("--keep", type=Path, metavar="FILE", help="words or phrases never to change, one a line")
    add("--words", type=Path, metavar="FILE", help="your own terms to restore to, one a line")
    add("--folder", type=Path, metavar="DIR", help="use the statistics that `veilbench fit` wrote")
    add_transform_arguments(parser, "restored")
    add_llm_arguments(parser)


def run(options: argparse.Namespace) -> int:
    from veilbench.files.run.transforms import Restoration

    transform = Restoration(_method(options), llm_from_options(options))
    script = options.method.rpartition(":")[0] or None
    inputs = [options.replies, options.keep, options.words, script]
    return run_transform(options, transform, other_inputs=inputs)


def _method(options: argparse.Namespace) -> str | Restorer:
    names = "min_confidence", "keep", "words", "folder"
    given: dict[str, Any] = {n: vars(options)[n] for n in names if vars(options)[n] is not None}
    if not given:
        return str(options.method)
    if options.method not in ENGINES:
        raise VeilbenchError(
            f"--{next(iter(given)).replace('_', '-')} does not apply to {options.method!r}. "
            f"Leave it out, or use one of: {', '.join(ENGINES)}."
        )
    from veilbench.files.read.words import read_words

    given |= {name: read_words(given[name]) for name in ("keep", "words") if name in given}
    return Restorer(options.method, **given)
