"""The `veilbench` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import gc
import io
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


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="veilbench", description="Benchmarks of obfuscated toxic text, and tools to undo it."
    )
    parser.add_argument("--version", action="version", version=f"veilbench {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        # Only the chosen command is imported, which keeps start-up short.
        if name in arguments[:1]:
            module = import_module(f"veilbench.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(arguments)


def main(argv: Sequence[str] | None = None) -> int:
    # Commands make millions of small acyclic records, which the collector would keep rescanning.
    gc.set_threshold(100_000)
    # Windows gives a pipe or file a legacy code page, which cannot hold Hangul or look-alikes.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        options = parse_arguments(sys.argv[1:] if argv is None else argv)
        return int(options.run(options))
    except BrokenPipeError:
        return 141
    except (VeilbenchError, OSError) as error:
        print(f"veilbench: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("veilbench: interrupted", file=sys.stderr)
        return 130
