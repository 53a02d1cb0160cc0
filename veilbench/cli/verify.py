import argparse

from veilbench.cli.build import add_sources_argument
from veilbench.cli.diff import LOCATION_HELP, config_lines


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
    if result.rebuild is None:
        verdict = "the stored hashes match, but the rows were not rebuilt"
        print(
            f"This veilbench builds data version {result.current_version}. To rebuild "
            f"{manifest.data_version}, install veilbench {manifest.toolkit_version}."
        )
    else:
        rows = sum(config.new_rows for config in result.rebuild.configs)
        verdict = f"verified; a rebuild gives the same {rows:,} rows"
        for name, (stored, rebuilt) in result.rebuild.inputs.items():
            print(f"{name}: stored {stored!r}, rebuilt {rebuilt!r}")
        for config in result.rebuild.configs:
            if not config.same:
                print(*config_lines(config, "stored", "rebuilt"), sep="\n")
    print(f"{options.location} {manifest.data_version}: {verdict if result.passed else 'FAILED'}")
    return 0 if result.passed else 1
