import argparse
from pathlib import Path

from veilbench.errors import require_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR/CORPUS")
    parser.add_argument(
        "--great-expectations",
        type=Path,
        metavar="DIR",
        help="also run the schemas through Great Expectations and write Data Docs here",
    )


def run(options: argparse.Namespace) -> int:
    if docs := options.great_expectations:
        require_extra("gx", "--great-expectations", "great_expectations")
    from veilbench.release.validate import validate

    failures = validate(options.folder)
    for failure in failures:
        print(failure)
    print(f"{options.folder}: {f'{len(failures)} failures' if failures else 'all checks passed'}")
    expectations_met = _write_data_docs(options.folder, docs) if docs else True
    return 0 if expectations_met and not failures else 1


def _write_data_docs(folder: Path, docs: Path) -> bool:
    from veilbench.builders.registry import corpus_of
    from veilbench.storage.release import read_release
    from veilbench.validation.expectations import run_expectations
    from veilbench.validation.schemas import schema_for

    release = read_release(folder)
    schemas = {config.name: schema_for(config) for config in corpus_of(release.manifest).configs}
    passed = run_expectations(release, schemas, docs)
    print(f"Great Expectations: {'passed' if passed else 'FAILED'}; see {docs / 'index.html'}")
    return passed
