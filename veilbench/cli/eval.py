import argparse
import logging
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from veilbench.cli.llm_options import add_llm_arguments, llm_from_options
from veilbench.cli.read_options import add_read_arguments, positive, read_options
from veilbench.errors import VeilbenchError
from veilbench.eval.profiles import PROFILES
from veilbench.eval.tables.registry import TABLES
from veilbench.files.options import ReadOptions

if TYPE_CHECKING:
    from veilbench.eval.api import Evaluation
    from veilbench.results.cells import Cell

# Options that `evaluate` takes under the same name. `--refresh` takes the first group too.
_SHARED = ("release", "out", "baselines_only")
_SYSTEMS = (
    *(
        "classifier",
        "method",
        "recipe",
        "predictions",
        "export",
        "profile",
        "model",
        "epochs",
        "seed",
    ),
    *("trained_on", "toxic_label", "generated_rows", "prompt"),
)
_OWN_SYSTEMS = (
    ("--classifier", "SPEC", "a model as it is: file.py:name, module:name, a folder or a Hub id"),
    ("--method", "SPEC", "a restorer: a name, or file.py:name from a list of texts to a list"),
    ("--recipe", "SPEC", "one more test set: a recipe's name, a TOML file or file.py:name"),
    ("--predictions", "FILE", "what --export wrote, with a column score or restored"),
)
_PRINTED_TESTS = 12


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
    add("--profile", choices=PROFILES, help="default: paper on a CUDA GPU, else cpu")
    add(
        "--refresh",
        action="store_true",
        help="measure again, with no training, the cells in --out whose restorer has changed",
    )

    own = parser.add_argument_group(
        "your own system",
        "Only your system runs, and stored figures fill the rest of the table. Each option but "
        "--export may be repeated, and NAME=SPEC names its row or column.",
    )
    for flag, metavar, text in _OWN_SYSTEMS:
        own.add_argument(flag, action="append", default=[], metavar=metavar, help=text)
    own.add_argument(
        "--export",
        type=Path,
        metavar="FILE",
        help="write the texts for a system that runs elsewhere",
    )

    models = parser.add_argument_group("the papers' classifiers")
    choice = models.add_mutually_exclusive_group().add_argument
    choice(
        "--model",
        action="append",
        default=[],
        metavar="MODEL",
        help="fine-tune this in place of the profile's models: a column's name, a Hub id or a "
        "folder; may be repeated",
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
    parser.add_argument(
        "--prompt",
        action="append",
        default=[],
        metavar="[TASK=]FILE",
        help="a prompt for --llm in place of ours, such as the paper's, with {{ text }} where the "
        "text goes; TASK is direct, indirect, deobfuscation or sanitisation; may be repeated",
    )


def run(options: argparse.Namespace) -> int:
    from veilbench.eval.api import EvaluationIncomplete

    log = logging.getLogger("veilbench.eval")
    log.setLevel(logging.INFO)
    log.handlers = [logging.StreamHandler(sys.stderr)]
    try:
        evaluation = _refresh(options) if options.refresh else _evaluate(options)
    except EvaluationIncomplete as incomplete:
        evaluation = incomplete.evaluation
    for name in evaluation.tables:
        _print_table(name, [cell for cell in evaluation.cells if cell.table == name])
    if evaluation.tables:
        print(f"Report: {evaluation.report}")
    elif options.export:
        print(
            f"Wrote {evaluation.exported:,} texts to {options.export}. Add a column score (for a "
            "classifier) or restored (for a restorer), and give the file to --predictions."
        )
    elif options.refresh:
        print(f"Nothing in {options.out} needs a refresh.")
    for problem in evaluation.problems:
        print(f"veilbench: {problem}", file=sys.stderr)
    return 1 if evaluation.problems else 0


def _evaluate(options: argparse.Namespace) -> "Evaluation":
    from veilbench.eval.annotated import read_annotated
    from veilbench.eval.api import evaluate

    keywords = {name: getattr(options, name) for name in (*_SYSTEMS, *_SHARED)}
    if options.annotated:
        reading, toxic = read_options(options), tuple(options.toxic_value)
        keywords["annotated"] = read_annotated(options.annotated, reading, toxic)
    elif options.toxic_value or read_options(options) != ReadOptions():
        raise VeilbenchError(
            "--toxic-value and the options for reading are for --annotated FILE. "
            "Give that file, or leave them out."
        )
    return evaluate(options.tables, llm=llm_from_options(options), **keywords)


def _refresh(options: argparse.Namespace) -> "Evaluation":
    from veilbench.eval.api import evaluation_of
    from veilbench.eval.options import Options
    from veilbench.eval.refresh import refresh

    plain = argparse.ArgumentParser()
    add_arguments(plain)
    for name, default in vars(plain.parse_args([])).items():
        if name not in ("tables", "refresh", *_SHARED) and getattr(options, name) != default:
            flag = f"--{name.replace('_', '-')}"
            raise VeilbenchError(f"--refresh repeats the recorded commands. Leave out {flag}.")
    shared = Options(**{name: getattr(options, name) for name in _SHARED})
    return evaluation_of(refresh(options.tables, shared), options.out)


def _print_table(name: str, cells: "list[Cell]") -> None:
    from veilbench.eval.tables.registry import get_table
    from veilbench.results.grids import lay_out

    kinds = Counter(
        c.status if c.value is None or c.origin != "stored" else "stored" for c in cells
    )
    print(f"{name}: {', '.join(f'{kinds[kind]} {kind}' for kind in sorted(kinds))}")
    grids = [grid for grid in lay_out(cells).grids if grid.comparisons]
    headline = [grid for grid in grids if grid.metric in get_table(name).headline]
    for grid in (headline or grids)[:1]:
        for test in grid.comparisons[:_PRINTED_TESTS]:
            line = (
                f"  {test.row} / {test.column}: {grid.metric} {test.value}, {test.difference} "
                f"({test.interval}) against {test.versus}, p = {test.p_value}"
            )
            print(line.replace("−", "-").replace("→", "->"))
        if (more := len(grid.comparisons) - _PRINTED_TESTS) > 0:
            print(f"  and {more} more")
