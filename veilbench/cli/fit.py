"""`veilbench fit`: refit the statistics that ship with a restorer."""

import argparse
from pathlib import Path
from pkgutil import resolve_name

from veilbench.cli.build import add_sources_argument

_FITTERS = {
    "en": "english:fit_english",
    "homoglyph": "homoglyphs:fit_homoglyphs",
    "ko": "korean:fit_korean",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("method", choices=_FITTERS, help="the restorer to refit")
    add_sources_argument(parser)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="write the statistics here (default: over those inside the installed package)",
    )


def run(options: argparse.Namespace) -> int:
    fit = resolve_name(f"veilbench.fitting.{_FITTERS[options.method]}")
    written = fit(options.sources, options.out)
    print(f"Refitted {options.method}: {written or options.out or 'inside the package'}")
    return 0
