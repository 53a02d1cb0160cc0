"""The `veilbench` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import gc
import sys
from collections.abc import Sequence
from importlib import import_module

from veilbench import __version__
from veilbench.errors import VeilbenchError

COMMANDS = {
    "obfuscate": "disguise a text, or a column of a file",
    "restore": "undo disguises in a text, or a column of a file",
    "recipes": "list the recipes, each with an example",
    "audit": "report which disguises break your model on your data",
    "build": "build and validate corpora",
    "validate": "run every check on a built corpus",
    "verify": "rebuild a corpus from its manifest and compare",
    "diff": "show what changed between two releases",
    "publish": "publish a built corpus to the Hugging Face Hub",
    "eval": "rerun the papers' tables",
    "lock": "rerun a model whose decisions a corpus depends on",
    "fit": "refit the statistics that ship with a restorer",
}


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="veilbench", description="Benchmarks of obfuscated toxic text, and tools to undo it."
    )
    parser.add_argument("--version", action="version", version=f"veilbench {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        # Only the chosen command is imported, which keeps start-up short.
        if name == chosen:
            module = import_module(f"veilbench.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if argv is None else list(argv)
    # Commands make millions of small acyclic records, which the collector would keep rescanning.
    gc.set_threshold(100_000)
    try:
        options = _parser(arguments[0] if arguments else None).parse_args(arguments)
        return int(options.run(options))
    except BrokenPipeError:
        return 141
    except (VeilbenchError, OSError) as error:
        print(f"veilbench: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("veilbench: interrupted", file=sys.stderr)
        return 130
