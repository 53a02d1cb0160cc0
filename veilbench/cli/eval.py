import argparse
import logging
import sys
from pathlib import Path

from veilbench.cli.llm_options import add_llm_arguments, llm_from_options
from veilbench.cli.read_options import add_read_arguments, positive, read_options
from veilbench.errors import require_extra
from veilbench.eval.profiles import PROFILES
from veilbench.eval.registry import TABLES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "tables",
        nargs="*",
        metavar="TABLE",
        help=f"{', '.join(TABLES)}; or a prefix such as kotox (default: all)",
    )
    add(
        "--release",
        default="out/release",
        metavar="DIR_OR_ORG",
        help="a folder from `veilbench build`, or a Hub organisation (default: %(default)s)",
    )
    add(
        "--out",
        type=Path,
        default="out/eval",
        metavar="DIR",
        help="results already there are kept and reused (default: %(default)s)",
    )
    add("--profile", choices=PROFILES, help="default: paper on a GPU, else cpu")

    models = parser.add_argument_group("classifiers")
    choice = models.add_mutually_exclusive_group().add_argument
    choice(
        "--model",
        action="append",
        default=[],
        metavar="MODEL",
        help="run this in place of the profile's models: a column's name, a Hub id or a folder; "
        "may be repeated",
    )
    choice("--baselines-only", action="store_true", help="run no pretrained classifier")
    add = models.add_argument
    add("--epochs", type=positive, metavar="N", help="in place of the profile's")
    add("--seed", type=int, action="append", default=[], metavar="N", help="may be repeated")
    add(
        "--trained-on",
        action="append",
        default=[],
        metavar="SET",
        help="fine-tune on this training set alone, such as clean, and leave the other rows for "
        "later; may be repeated",
    )
    add(
        "--toxic-label",
        action="append",
        default=[],
        metavar="NAME",
        help="the toxic label of a model that is used without fine-tuning; may be repeated",
    )

    add = parser.add_argument_group("rows").add_argument
    add(
        "--method",
        action="append",
        default=[],
        metavar="NAME",
        help="one more `restore` method to compare in the homoglyph tables; may be repeated",
    )
    add(
        "--annotated",
        type=Path,
        metavar="FILE",
        help="your own disguised tweets for the homoglyph tables: columns text, original, label",
    )
    add(
        "--toxic-value",
        action="append",
        default=[],
        metavar="LABEL",
        help="a label that means toxic in that file; may be repeated",
    )
    add(
        "--generated-rows", type=positive, metavar="N", help="give an LLM this many rows of a split"
    )
    add_read_arguments(parser)
    add_llm_arguments(parser)


def run(options: argparse.Namespace) -> int:
    require_extra("eval", "veilbench eval", "torch", "transformers", "sklearn", "matplotlib")
    from veilbench.eval.annotated import read_annotated
    from veilbench.eval.options import Options
    from veilbench.eval.report import REPORT_FILE
    from veilbench.eval.run import evaluate

    log = logging.getLogger("veilbench.eval")
    log.setLevel(logging.INFO)
    log.handlers = [logging.StreamHandler(sys.stderr)]
    annotated = options.annotated and read_annotated(
        options.annotated, read_options(options), tuple(options.toxic_value)
    )
    outcome = evaluate(
        options.tables,
        Options(
            release=options.release,
            out=options.out,
            profile=options.profile,
            models=tuple(options.model),
            baselines_only=options.baselines_only,
            epochs=options.epochs,
            seeds=tuple(dict.fromkeys(options.seed)),
            training_sets=tuple(options.trained_on),
            toxic_labels=tuple(options.toxic_label),
            methods=tuple(options.method),
            annotated=annotated,
            generated_rows=options.generated_rows,
            llm=llm_from_options(options),
        ),
    )
    for name in outcome.finished:
        statuses = [cell.status for cell in outcome.results.of(name)]
        counts = (f"{statuses.count(status)} {status}" for status in sorted(set(statuses)))
        print(f"{name}: {', '.join(counts)}")
    if outcome.finished:
        print(f"Report: {options.out / REPORT_FILE}")
    for problem in outcome.problems:
        print(f"veilbench: {problem}", file=sys.stderr)
    return 1 if outcome.problems else 0
