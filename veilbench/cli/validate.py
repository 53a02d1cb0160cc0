import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR/CORPUS")
    parser.add_argument(
        "--great-expectations",
        type=Path,
        metavar="DIR",
        help="also run the schemas through Great Expectations and write Data Docs here",
    )


def run(options: argparse.Namespace) -> int:
    from veilbench.release.validate import validate

    failures = validate(options.folder)
    for failure in failures:
        print(failure)
    print(f"{options.folder}: {f'{len(failures)} failures' if failures else 'all checks passed'}")
    return 1 if failures else 0
