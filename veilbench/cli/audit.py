"""veilbench audit"""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from veilbench.cli.read_options import INPUT_HELP, add_read_arguments, positive, read_options
from veilbench.errors import VeilbenchError

if TYPE_CHECKING:
    from veilbench.auditing.api import Settings
    from veilbench.auditing.result import Audit

_GATE_METRICS = ("f1", "recall", "restored_f1", "restored_recall")
_SUMMARY = {
    "changed": "changed",
    "evasion_rate": "evasion",
    "recall": "recall",
    "f1": "F1",
    "false_alarm_rate": "false alarms",
    "restored_recall": "restored recall",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", help=INPUT_HELP)
    add("--column", metavar="NAME", help="the column of texts (default: text, comment or the like)")
    add("--label", metavar="NAME", help="the column of labels (default: label or toxic)")
    add("--toxic-value", action="append", metavar="VALUE", help="a label in the data that is toxic")
    add("--sample", type=positive, metavar="N", help="audit a seeded sample of N rows")
    add("--out", type=Path, metavar="DIR", help="where cells.csv and report.html go")

    group = parser.add_argument_group("model")
    add = group.add_mutually_exclusive_group(required=True).add_argument
    add("--model", metavar="ID", help="a Hub id, a folder, or a function as file.py:name")
    add("--export", type=Path, metavar="FILE", help="only write the texts, to score elsewhere")
    add("--predictions", metavar="FILE", help="the exported ids with their scores")
    add = group.add_argument
    add("--score-column", metavar="NAME", help="the column of scores in --predictions")
    add("--toxic-label", action="append", metavar="NAME", help="a label of the model that is toxic")
    add("--threshold", type=_share, default=0.5, help="the score that flags a text (default: 0.5)")

    add = parser.add_argument_group("disguises").add_argument
    add("--language", choices=("en", "ko"), help="default: that of most rows")
    add("--recipe", action="extend", nargs="+", help="default: every recipe of the language")
    add("--rates", type=_share, nargs="*", metavar="RATE", help="default: 0.25 0.5 1")
    add("--words", type=Path, metavar="FILE", help="the words to target, one on each line")
    add("--restore", metavar="METHOD", help="default: the language's own; or none")
    add("--seed", type=int, default=0, help="default: 0")

    add = parser.add_argument_group("gate").add_argument
    add("--fail-under", type=_share, metavar="SCORE", help="exit 1 if any condition scores less")
    add("--gate-metric", choices=_GATE_METRICS, default="f1", help="default: f1")
    add_read_arguments(parser)


def run(options: argparse.Namespace) -> int:
    from veilbench.auditing.api import audit, export_texts
    from veilbench.auditing.report import REPORT_FILE
    from veilbench.files.write.output import refuse_overwriting

    if options.export:
        if options.fail_under is not None:
            raise VeilbenchError("--export scores nothing. Pass --fail-under with --predictions.")
        refuse_overwriting(options.export, [options.words])
        count = export_texts(options.input, options.export, **_settings(options))
        print(
            f"Wrote {count:,} texts to {options.export}. Add a score column, then run this "
            "command again with --predictions FILE in place of --export."
        )
        return 0
    if options.restore == "none" and options.gate_metric.startswith("restored"):
        raise VeilbenchError(f"--gate-metric {options.gate_metric} needs a --restore method.")
    result = audit(
        options.input,
        options.model,
        out=options.out,
        toxic_label=options.toxic_label,
        threshold=options.threshold,
        predictions=options.predictions,
        score_column=options.score_column,
        **_settings(options),
    )
    _print_summary(result)
    if options.out:
        print(f"Report: {options.out / REPORT_FILE}", file=sys.stderr)
    if options.fail_under is None:
        return 0
    failures = result.below(options.fail_under, options.gate_metric)
    for condition, value in failures.items():
        print(
            f"FAIL {condition.recipe}, {condition.column}: "
            f"{options.gate_metric} {value:.3f} is under {options.fail_under:g}",
            file=sys.stderr,
        )
    return 1 if failures else 0


def _settings(options: argparse.Namespace) -> "Settings":
    from veilbench.files.read.words import read_words

    return {
        "column": options.column,
        "label": options.label,
        "toxic_value": options.toxic_value,
        "read": read_options(options),
        "sample": options.sample,
        "language": options.language,
        "recipes": options.recipe,
        "rates": options.rates,
        "words": read_words(options.words) if options.words else None,
        "restore": False if options.restore == "none" else options.restore or True,
        "seed": options.seed,
    }


def _print_summary(result: "Audit") -> None:
    from veilbench.auditing.plan import CLEAN, Condition
    from veilbench.auditing.report import by_harm
    from veilbench.errors import listed

    rows = result.rows
    left_out = f"; {rows.skipped:,} left out for an empty text or label" if rows.skipped else ""
    print(f"{len(rows.texts):,} of {rows.available:,} rows, {sum(rows.toxic):,} toxic{left_out}")
    print(f"Toxic: {listed(rows.toxic_values)}. Harmless: {listed(rows.harmless_values) or '-'}.")
    width = max(map(len, [CLEAN, *result.plan.recipes]))
    print(" " * width, *(title.rjust(7) for title in _SUMMARY.values()), sep="  ")
    for recipe in (CLEAN, *by_harm(result)):
        measured = result.figures[Condition(recipe)]
        cells = []
        for metric, title in _SUMMARY.items():
            value = result.value(metric, recipe) if metric in measured else None
            cells.append(("-" if value is None else f"{value:.3f}").rjust(max(7, len(title))))
        print(recipe.ljust(width), *cells, sep="  ")


def _share(text: str) -> float:
    try:
        if 0 <= (value := float(text)) <= 1:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1")
