import argparse
from pathlib import Path


def add_sources_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sources",
        type=Path,
        metavar="DIR",
        help="read the source files from this mirror (default: $VEILBENCH_SOURCES, else download)",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpora",
        nargs="*",
        metavar="CORPUS",
        help="davidson_obf, kotox, oth_homoglyph, human_obf (default: all), or your corpus.toml",
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="default: out/release, or out/sample with --sample"
    )
    add_sources_argument(parser)
    parser.add_argument("--sample", action="store_true", help="use the small bundled samples")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="draw other disguises")
    parser.add_argument("--workers", type=int, default=1, metavar="N", help="processes to use")
    parser.add_argument("--lock", type=Path, metavar="FILE", help="a lock from `veilbench lock`")
    parser.add_argument(
        "--results",
        type=Path,
        metavar="DIR",
        help="eval results for the cards' baselines (default: the reference results)",
    )


def run(options: argparse.Namespace) -> int:
    from veilbench.release.build import build
    from veilbench.storage.manifest import read_manifest

    folders = build(
        options.corpora,
        options.out,
        sources=options.sources,
        sample=options.sample,
        seed=options.seed,
        workers=options.workers,
        lock=options.lock,
        results=options.results,
    )
    for folder in folders.values():
        manifest = read_manifest(folder)
        rows = sum(split.rows for _, _, split in manifest.splits())
        print(
            f"{folder}: version {manifest.data_version}, {len(manifest.configs)} configs, "
            f"{rows:,} rows, all checks passed"
        )
    return 0
