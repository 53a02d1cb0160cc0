import argparse
from pathlib import Path

from veilbench.cli.build import add_sources_argument
from veilbench.cli.llm_options import add_llm_arguments, llm_from_options
from veilbench.errors import VeilbenchError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpora = parser.add_subparsers(metavar="CORPUS", required=True)
    davidson = corpora.add_parser("davidson_obf", help="pick target words with a toxicity model")
    _add_shared_arguments(davidson)
    davidson.add_argument(
        "--out", type=Path, metavar="FILE", help="default: rewrite the toolkit's own lock"
    )
    model = davidson.add_mutually_exclusive_group()
    model.add_argument("--model", default="unitary/toxic-bert", help="default: %(default)s")
    model.add_argument("--detoxify", action="store_true", help="use the detoxify package")
    davidson.add_argument("--toxic-label", metavar="NAME", help="the model's toxic label")
    davidson.set_defaults(lock=_lock_davidson)

    kotox = corpora.add_parser("kotox", help="have an LLM write rules 12 and 14, for build --lock")
    _add_shared_arguments(kotox)
    kotox.add_argument("--out", type=Path, metavar="FILE", required=True)
    kotox.add_argument("--words", type=int, metavar="N", help="only the N commonest words")
    add_llm_arguments(kotox)
    kotox.set_defaults(lock=_lock_kotox)


def _add_shared_arguments(parser: argparse.ArgumentParser) -> None:
    add_sources_argument(parser)
    parser.add_argument("--sample", action="store_true", help="lock the bundled sample instead")


def run(options: argparse.Namespace) -> int:
    options.lock(options)
    return 0


def _lock_davidson(options: argparse.Namespace) -> None:
    from veilbench.builders.davidson_obf.corpus import CORPUS
    from veilbench.builders.davidson_obf.locking import write_lock
    from veilbench.builders.davidson_obf.tweets import TWEETS_SOURCE
    from veilbench.models.toxicity import detoxify_model, hub_model

    inputs = CORPUS.inputs(sources=options.sources, sample=options.sample)
    model = detoxify_model() if options.detoxify else hub_model(options.model, options.toxic_label)
    out = Path(options.out or str(inputs.lock))
    lock = write_lock(inputs.files[TWEETS_SOURCE], model, out)
    print(f"{out}: {len(lock.toxic_ids):,} toxic tweets, {len(lock.toxic_words):,} toxic words")


def _lock_kotox(options: argparse.Namespace) -> None:
    from veilbench.builders.kotox.corpus import CORPUS
    from veilbench.builders.kotox.locking import write_lock

    if (llm := llm_from_options(options)) is None:
        raise VeilbenchError("Name the model that writes rules 12 and 14 with --llm MODEL.")
    files = CORPUS.inputs(sources=options.sources, sample=options.sample).files
    print(*write_lock(files, llm, options.out, options.words), sep="\n")
    print(f"To use it: veilbench build kotox --lock {options.out}")
