"""An audit in a few lines of plain text, with what restoring wins beside what it costs."""

from collections.abc import Iterator, Sequence

from veilbench.auditing.comparison import Comparison
from veilbench.auditing.languages import language_name
from veilbench.auditing.plan import SEARCH, Condition
from veilbench.auditing.result import Audit
from veilbench.errors import listed

_COLUMNS = {
    "changed": "changed",
    "evasion_rate": "evasion",
    "recall": "recall",
    "f1": "F1",
    "false_alarm_rate": "false alarms",
    "restored_recall": "restored recall",
    "restored_false_alarm_rate": "restored false alarms",
}


def summary_lines(comparison: Comparison) -> Iterator[str]:
    first, *others = comparison.audits
    yield from _data(first)
    for audit in comparison.audits:
        yield from ("", audit.short_name) if others else ("",)
        yield from _figures(audit)
        yield ""
        yield from _findings(audit)
    for index, audit in enumerate(others, 1):
        yield from ("", f"{audit.short_name} less {first.short_name}, paired (* p < 0.05)")
        yield from _differences(comparison, index)


def _data(audit: Audit) -> Iterator[str]:
    rows, plan = audit.rows, audit.plan
    reasons = {
        "an empty text or label": rows.skipped,
        "being over 1 MB once disguised": rows.too_long,
    }
    left_out = "".join(f"; {n:,} left out for {reason}" for reason, n in reasons.items() if n)
    yield f"{len(rows.texts):,} of {rows.available:,} rows, {sum(rows.toxic):,} toxic{left_out}"
    yield f"Toxic: {listed(rows.toxic_values)}. Harmless: {listed(rows.harmless_values) or '-'}."
    counts = (f"{language_name(code)} {n:,}" for code, n in plan.language_counts.items())
    yield f"Languages: {', '.join(counts)}. Restorer: {plan.method or 'none'}."
    for code, count in plan.left_undisguised.items():
        yield f"Not disguised: {count:,} rows in {language_name(code)}, which no recipe fits."


def _metrics(audit: Audit) -> list[str]:
    return [name for name in _COLUMNS if audit.plan.defence or not name.startswith("restored_")]


def _figures(audit: Audit) -> Iterator[str]:
    def shown(row: str, metric: str) -> str:
        figure = audit.figures[Condition(row)].get(metric)
        return _share(figure.value if figure else None)

    metrics = _metrics(audit)
    lines = [[row, *(shown(row, metric) for metric in metrics)] for row in audit.headline_rows]
    return _aligned(metrics, lines)


def _differences(comparison: Comparison, index: int) -> Iterator[str]:
    first = comparison.audits[0]

    def shown(row: str, metric: str) -> str:
        if metric not in first.figures[Condition(row)]:
            return "- "
        found = comparison.difference(metric, row, model=index)
        mark = "*" if found.is_clear else " "
        return "- " if found.figure.value is None else f"{found.figure.value:+.3f}{mark}"

    metrics = [metric for metric in _metrics(first) if metric != "changed"]
    lines = [[row, *(shown(row, metric) for metric in metrics)] for row in first.headline_rows]
    return _aligned(metrics, lines)


def _findings(audit: Audit) -> Iterator[str]:
    for prefix, search in audit.searches.items():
        figures = audit.figures[Condition(SEARCH)]
        evasion, queries, edits = (
            figures[prefix + name] for name in ("evasion_rate", "median_queries", "median_edits")
        )
        effort = f"; median queries {queries.value:g}, edits {edits.value:g}" if edits.rows else ""
        against = "restored first" if prefix else "model alone"
        yield (
            f"Search of {search.budget:,} queries, {against}: "
            f"{edits.rows:,} of {evasion.rows:,} caught rows got through{effort}."
        )
    if not audit.searches:
        yield "Each recipe had one try. --search 50 tries again, as a person would."
    for name, each in audit.tradeoffs.items():
        if point := each.at_false_alarm_rate(audit.false_alarm_rate):
            yield (
                f"Threshold for {audit.false_alarm_rate:g} false alarms, "
                f"{'model alone' if name == 'model' else 'restored first'}: {point.threshold}; "
                f"recall {_share(point.recall.value)} clean, "
                f"{_share(point.disguised_recall.value)} disguised."
            )


def _aligned(metrics: Sequence[str], lines: list[list[str]]) -> Iterator[str]:
    table = [["", *(_COLUMNS[metric] for metric in metrics)], *lines]
    name_width, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    for name, *cells in table:
        yield "  ".join([name.ljust(name_width), *map(str.rjust, cells, widths)]).rstrip()


def _share(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
