"""veilbench fit"""

import argparse
from pathlib import Path
from pkgutil import resolve_name

from veilbench.atomic import clear_scratch, scratch_folder
from veilbench.cli.build import add_sources_argument
from veilbench.errors import VeilbenchError
from veilbench.languages.records import LANGUAGES

_FITTERS = {
    **{code: "latin:fit" for code, record in LANGUAGES.items() if record.script == "Latin"},
    "homoglyph": "homoglyphs:fit",
    "ko": "korean:fit",
}
"""Each restorer's `fit(language, sources, out)`, as `module:name` in `veilbench.fitting`."""

_PACKAGE = Path(__file__).resolve().parent.parent


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("method", choices=_FITTERS, help="the restorer to fit")
    add_sources_argument(parser)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="the folder to write, which `restore --folder` loads (default: fitted-METHOD)",
    )


def run(options: argparse.Namespace) -> int:
    named = options.out or Path(f"fitted-{options.method}")
    out = named.resolve()
    if out.is_relative_to(_PACKAGE):
        raise VeilbenchError(f"{named} is inside veilbench itself. Choose another with --out.")
    if out.exists() and not out.is_dir():
        raise VeilbenchError(f"{named} is a file. Name a folder with --out.")
    fit = resolve_name(f"veilbench.fitting.{_FITTERS[options.method]}")
    # The files move in only when all are written, so a failed fit leaves an earlier one whole.
    clear_scratch(out / "fit")
    with scratch_folder(out / "fit") as scratch:
        (fresh := scratch / "fresh").mkdir()
        fit(options.method, options.sources, fresh)
        for path in [path for path in fresh.rglob("*") if path.is_file()]:
            target = out / path.relative_to(fresh)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)
    print(
        f"Wrote {named}. Use it with: veilbench restore --method {options.method} --folder {named}"
    )
    return 0
