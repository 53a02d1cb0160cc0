"""veilbench audit"""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from veilbench.cli.llm_options import add_precision_argument
from veilbench.cli.read_options import INPUT_HELP, add_read_arguments, positive, read_options
from veilbench.errors import VeilbenchError
from veilbench.languages.records import LANGUAGES

if TYPE_CHECKING:
    from veilbench.auditing.api import Options, Settings

_GATE_METRICS = ("f1", "recall", "restored_f1", "restored_recall")
_NEED_SCORES = ("search", "export_failures", "fail_under", "max_false_alarms", "max_evasion")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", help=INPUT_HELP)
    add("--column", metavar="NAME", help="the column of texts (default: text, comment or the like)")
    add("--label", metavar="NAME", help="the column of labels (default: label or toxic)")
    add("--toxic-value", action="append", metavar="VALUE", help="a label in the data that is toxic")
    add("--sample", type=positive, metavar="N", help="audit a seeded sample of N rows")
    add("--out", type=Path, metavar="DIR", help="where cells.csv and report.html go")

    group = parser.add_argument_group("model", "Repeat --model or --predictions to compare models.")
    add = group.add_mutually_exclusive_group(required=True).add_argument
    add("--model", action="append", metavar="ID", help="a Hub id, a folder, or file.py:function")
    add("--export", type=Path, metavar="FILE", help="only write the texts, to score elsewhere")
    add("--predictions", action="append", metavar="FILE", help="the exported ids with their scores")
    add = group.add_argument
    add("--score-column", metavar="NAME", help="the column of scores in --predictions")
    add("--toxic-label", action="append", metavar="NAME", help="a label of the model that is toxic")
    add("--threshold", type=_share, default=0.5, help="the score that flags a text (default: 0.5)")
    add(
        "--false-alarm-rate",
        type=_share,
        default=0.05,
        metavar="P",
        help="find its threshold (default: 0.05)",
    )
    add_precision_argument(parser)

    add = parser.add_argument_group("disguises").add_argument
    add("--search", type=positive, metavar="N", help="try up to N disguises of each caught row")
    add("--export-failures", type=Path, metavar="FILE", help="write the texts that got through")
    add("--language", choices=LANGUAGES, help="default: each row's own")
    add("--recipe", action="extend", nargs="+", help="default: every recipe of each row's language")
    add("--rates", type=_share, nargs="*", metavar="RATE", help="default: 0.25 0.5 1")
    add("--words", type=Path, metavar="FILE", help="the words to target, one on each line")
    add("--restore", metavar="METHOD", help="a name, file.py:name or none (default: by language)")
    add("--min-confidence", type=_share, metavar="P", help="restore only what is at least so sure")
    add("--seed", type=int, default=0, help="default: 0")

    add = parser.add_argument_group(
        "gate", "Exit 1 if a limit fails or cannot be told."
    ).add_argument
    add("--fail-under", type=_share, metavar="SCORE", help="the least score under any condition")
    add("--gate-metric", choices=_GATE_METRICS, default="f1", help="default: f1")
    add("--max-false-alarms", type=_share, metavar="P", help="the most under any condition")
    add("--max-evasion", type=_share, metavar="P", help="the most that --search may get through")
    add("--min-rows", type=positive, metavar="N", help="the texts that a figure must rest on")
    add_read_arguments(parser)


def run(options: argparse.Namespace) -> int:
    from veilbench.auditing.api import audit
    from veilbench.auditing.gates import Gate
    from veilbench.auditing.report import REPORT_FILE
    from veilbench.auditing.summary import summary_lines
    from veilbench.files.write.output import refuse_overwriting

    for written in filter(None, (options.export, options.export_failures)):
        refuse_overwriting(written, [options.words])
    if options.export:
        return _export(options)
    gate = Gate(
        options.fail_under,
        options.gate_metric,
        options.max_false_alarms,
        options.max_evasion,
        options.min_rows,
    )
    gate.require(restoring=options.restore != "none", searching=bool(options.search))
    if options.model:
        comparison = audit(options.input, list(options.model), **_options(options))
    else:
        comparison = audit(
            options.input, predictions=list(options.predictions), **_options(options)
        )
    print(*summary_lines(comparison), sep="\n", flush=True)
    if options.out:
        print(f"Report: {options.out / REPORT_FILE}", file=sys.stderr)
    if options.export_failures:
        print(f"Texts that got through: {options.export_failures}", file=sys.stderr)
    failures = [
        f"{each.short_name}, {reason}" if len(comparison.audits) > 1 else reason
        for each in comparison.audits
        for reason in gate.failures(each.plan, each.sheet, each.figures)
    ]
    for failure in failures:
        print(f"FAIL {failure}", file=sys.stderr)
    return 1 if failures else 0


def _export(options: argparse.Namespace) -> int:
    from veilbench.auditing.api import export_texts

    for name in _NEED_SCORES:
        if getattr(options, name) is not None:
            flag = f"--{name.replace('_', '-')}"
            other = "--model" if name in ("search", "max_evasion") else "--predictions"
            raise VeilbenchError(f"--export scores nothing. Pass {flag} with {other}.")
    count = export_texts(options.input, options.export, **_settings(options))
    print(
        f"Wrote {count:,} texts to {options.export}. Add a score column, then run this "
        "command again with --predictions FILE in place of --export."
    )
    return 0


def _options(options: argparse.Namespace) -> "Options":
    return {
        **_settings(options),
        "out": options.out,
        "toxic_label": options.toxic_label,
        "threshold": options.threshold,
        "score_column": options.score_column,
        "search": options.search,
        "false_alarm_rate": options.false_alarm_rate,
        "export_failures": options.export_failures,
    }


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
        "min_confidence": options.min_confidence,
        "seed": options.seed,
    }


def _share(text: str) -> float:
    try:
        if 0 <= (value := float(text)) <= 1:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1")
