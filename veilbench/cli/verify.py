import argparse
from typing import TYPE_CHECKING

from veilbench import __version__
from veilbench.cli.build import add_sources_argument
from veilbench.cli.diff import LOCATION_HELP, config_lines

if TYPE_CHECKING:
    from veilbench.storage.manifest import Manifest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("location", metavar="RELEASE", help=LOCATION_HELP)
    add_sources_argument(parser)
    parser.add_argument("--workers", type=int, default=1, metavar="N", help="processes to use")


def run(options: argparse.Namespace) -> int:
    from veilbench.release.verify import verify

    result = verify(options.location, sources=options.sources, workers=options.workers)
    manifest = result.manifest
    for fault in result.damage:
        print(fault)
    subject = f"{options.location} {manifest.data_version}"
    if result.rebuild is None:
        print(
            f"This veilbench builds data version {result.current_version} and cannot make "
            f"{manifest.base_version}, so the rows were not rebuilt. {_remedy(manifest)}"
        )
        print(f"{subject}: {'FAILED' if result.damage else 'NOT VERIFIED'}")
        return 1
    for name, (stored, rebuilt) in result.rebuild.inputs.items():
        print(f"{name}: stored {stored!r}, rebuilt {rebuilt!r}")
    for config in result.rebuild.configs:
        if not config.same:
            print(*config_lines(config, "stored", "rebuilt"), sep="\n")
    if not result.passed:
        if "local" in manifest.data_version and not result.rebuild.same_rows:
            print(_remedy(manifest))
        print(f"{subject}: FAILED")
        return 1
    rows = sum(config.new_rows for config in result.rebuild.configs)
    print(f"{subject}: verified; a rebuild gives the same {rows:,} rows")
    return 0


def _remedy(manifest: "Manifest") -> str:
    if manifest.toolkit_version == __version__ or "local" in manifest.data_version:
        return (
            f"Another copy of veilbench {manifest.toolkit_version} built it. "
            "Verify it in the checkout that it came from."
        )
    return f"To verify it, install veilbench {manifest.toolkit_version}, which built it."
