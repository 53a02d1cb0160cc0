"""Line charts for the report. The page draws them as SVG, so an audit needs no matplotlib."""

from typing import NamedTuple

from veilbench.auditing.result import Audit

_MOST_STEPS = 200


class Line(NamedTuple):
    name: str
    style: str
    points: list[tuple[float, float]]
    """Both coordinates run from 0 to 1."""
    marker: tuple[float, float] | None = None


class Chart(NamedTuple):
    x_title: str
    y_title: str
    x_ticks: dict[float, str]
    lines: list[Line]


def budget_chart(audit: Audit) -> Chart:
    lines = []
    budget = audit.searches[""].budget
    stride = -(-budget // _MOST_STEPS)
    for prefix, search in audit.searches.items():
        if search.attempts:
            needed = [each.queries for each in search.attempts.values() if each.evaded]
            points = [
                (queries / budget, sum(used <= queries for used in needed) / len(search.attempts))
                for queries in (*range(0, budget, stride), budget)
            ]
            name, style = ("Restored first", "restored") if prefix else ("Model alone", "disguised")
            lines.append(Line(name, style, points, points[-1]))
    ticks = {round(budget * fifth / 5) for fifth in range(6)}
    return Chart("Queries for each row", "Evasion", {n / budget: f"{n:,}" for n in ticks}, lines)


def threshold_chart(audit: Audit) -> Chart:
    """The marker on each curve is the audit's own threshold."""
    model = audit.tradeoffs["model"]
    curves = [
        ("Clean", "plain", model, model.toxic),
        ("Disguised", "disguised", model, model.disguised_toxic),
    ]
    if restored := audit.tradeoffs.get("restored"):
        curves.append(("Disguised, then restored", "restored", restored, restored.disguised_toxic))
    lines = [
        Line(name, style, points, each.point(toxic, audit.threshold))
        for name, style, each, toxic in curves
        if (points := each.curve(toxic))
    ]
    ticks = {quarter / 4: f"{25 * quarter}%" for quarter in range(5)}
    return Chart("False alarms on clean harmless rows", "Recall", ticks, lines)
