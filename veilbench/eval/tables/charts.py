"""The report's charts, drawn from cells that have a value."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from veilbench.models.baselines import TRIVIAL
from veilbench.results.cells import Cell


def _draw_bars(axes: Any, cells: Sequence[Cell], metric: str) -> None:
    """A group of bars for each row, with intervals, and a diamond at each figure of the paper."""
    shown = [cell for cell in cells if cell.metric == metric and cell.column not in TRIVIAL]
    rows = list(dict.fromkeys(cell.row for cell in shown))
    columns = list(dict.fromkeys(cell.column for cell in shown))
    width = 0.8 / max(len(columns), 2)
    in_paper = []
    for number, column in enumerate(columns):
        own = [cell for cell in shown if cell.column == column]
        offset = (number - (len(columns) - 1) / 2) * width
        places = [rows.index(cell.row) + offset for cell in own]
        axes.bar(places, [cell.value for cell in own], width * 0.92, label=column)
        axes.vlines(places, [c.low for c in own], [c.high for c in own], color="#333", linewidth=1)
        in_paper += [(x, c.paper) for x, c in zip(places, own, strict=True) if c.paper is not None]
    if in_paper:
        style = {"marker": "D", "color": "white", "edgecolor": "black", "zorder": 3}
        axes.scatter(*zip(*in_paper, strict=True), label="paper", **style)
    crowded = len(rows) * max(map(len, rows), default=0) > 130
    slanted = {"rotation": 25, "ha": "right"} if crowded else {}
    axes.set_xticks(range(len(rows)), rows, **slanted)
    axes.set_ylabel(metric)
    axes.grid(axis="y", color="#e5e5e5")
    axes.set_axisbelow(True)


def bar_chart(*metrics: str) -> Callable[[Sequence[Cell], Any], None]:
    """A table's `draw`: one panel for each metric, side by side."""

    def draw(cells: Sequence[Cell], figure: Any) -> None:
        panels = figure.subplots(1, len(metrics), sharey=True, squeeze=False)[0]
        for axes, metric in zip(panels, metrics, strict=True):
            _draw_bars(axes, cells, metric)
        handles, labels = panels[0].get_legend_handles_labels()
        figure.legend(handles, labels, loc="outside upper left", ncols=3)

    return draw


def draw_matrix(axes: Any, values: dict[tuple[str, str], float], title: str, **colours: Any) -> Any:
    rows, columns = (list(dict.fromkeys(names)) for names in zip(*values, strict=True))
    matrix = [[values.get((row, column), np.nan) for column in columns] for row in rows]
    mesh = axes.pcolormesh(matrix, **colours)
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
    axes.invert_yaxis()
    axes.set_title(title, fontsize=9)
    return mesh
