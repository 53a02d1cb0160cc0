import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from veilbench.errors import VeilbenchError, require_extra

if TYPE_CHECKING:
    from veilbench.builders.corpus import Corpus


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
    from veilbench.builders.registry import corpus_of
    from veilbench.release.validate import validate
    from veilbench.storage.manifest import read_manifest

    manifest = read_manifest(options.folder)
    corpus = corpus_of(manifest)
    if not corpus.builds(manifest):
        other = (
            f"This veilbench has the schemas and rules of data version {corpus.version}, "
            f"not {manifest.data_version}"
        )
        if docs:
            raise VeilbenchError(f"{other}. Build it again to use --great-expectations.")
        print(f"{other}, so only its files, hashes and card are checked.")
    failures = validate(options.folder)
    for failure in failures:
        print(failure)
    print(f"{options.folder}: {f'{len(failures)} failures' if failures else 'all checks passed'}")
    expectations_met = _write_data_docs(options.folder, corpus, docs) if docs else True
    return 0 if expectations_met and not failures else 1


def _write_data_docs(folder: Path, corpus: "Corpus", docs: Path) -> bool:
    from veilbench.storage.release import read_release
    from veilbench.validation.expectations import run_expectations
    from veilbench.validation.schemas import schema_for

    schemas = {config.name: schema_for(config) for config in corpus.configs}
    passed = run_expectations(read_release(folder), schemas, docs)
    print(f"Great Expectations: {'passed' if passed else 'FAILED'}; see {docs / 'index.html'}")
    return passed
