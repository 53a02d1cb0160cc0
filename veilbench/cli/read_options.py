"""The options that say how to read a user's table."""

import argparse

from veilbench.files.formats.registry import FORMATS
from veilbench.files.options import ReadOptions

INPUT_HELP = (
    "a CSV, TSV, JSON Lines, Parquet or plain-text file, a folder of them, "
    "a Hub dataset (owner/name), or - for standard input"
)


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--format", choices=FORMATS, help="default: from the file's name")
    group.add_argument("--encoding", default="utf-8", help="such as cp949 (default: utf-8)")
    group.add_argument(
        "--delimiter", type=_delimiter, metavar="CHAR", help="default: from the header line"
    )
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
    )


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _delimiter(text: str) -> str:
    delimiter = "\t" if text in ("\\t", "tab") else text
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise argparse.ArgumentTypeError(f"{text!r} is not one character, such as ; or tab")
    return delimiter
