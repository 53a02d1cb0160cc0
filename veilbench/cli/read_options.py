"""The options that say how to read a user's table."""

import argparse

from veilbench.files.formats.registry import FORMATS, SUFFIXES
from veilbench.files.options import ReadOptions

INPUT_HELP = (
    f"a file ({', '.join(suffixes[0] for suffixes in SUFFIXES.values())}), a folder of them, "
    "a Hub dataset (owner/name), or - for standard input"
)


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--format", choices=FORMATS, help="default: from the file's name")
    group.add_argument("--encoding", default="utf-8", help="such as cp949 (default: utf-8)")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook that has several")
    group.add_argument("--delimiter", metavar="CHAR", help="default: from the header line")
    group.add_argument(
        "--quotes",
        action=argparse.BooleanOptionalAction,
        help="whether quotes enclose cells (the default) or are plain text",
    )
    group.add_argument(
        "--skip-lines", type=positive, default=0, metavar="N", help="lines above the header"
    )
    group.add_argument("--config", help="the config of a Hub dataset")
    group.add_argument("--split", help="the split of a Hub dataset")


def read_options(options: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        options.format,
        options.encoding,
        options.delimiter,
        options.quotes,
        options.skip_lines,
        options.config,
        options.split,
        options.sheet,
    )


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
