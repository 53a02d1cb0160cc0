"""One table of results as LaTeX, to `\\input` into a paper that loads booktabs and graphicx."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from veilbench import __version__
from veilbench.eval.report.sections import PAIRED_TEST, STORED, Section
from veilbench.results.grids import Grid, Shown
from veilbench.results.signature import Signature

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': "''",
        # At the start of a row, these would be read as part of the `\\` before it.
        "[": "{[}",
        "*": "{*}",
        "−": "$-$",
        "→": r"$\rightarrow$",
    }
)
_STAND_IN, _STORED = r"\dagger", r"\circ"
_LONGEST_HEADING = 14


def latex_table(section: Section) -> str:
    """The headline metrics, less the rows and columns that have no figure."""
    lines = [f"% {_one_line(comment)}" for comment in _comments(section)]
    for grid in section.headline:
        label = f"tab:{section.name}-{re.sub(r'[^A-Za-z0-9]+', '-', grid.metric)}"
        title = _escaped(f"{section.record.title}: {grid.metric}.")
        lines += _figures(grid, title, label)
        if grid.comparisons:
            lines += _paired_tests(grid, title, label)
    return "\n".join(lines) + "\n"


def _comments(section: Section) -> Iterator[str]:
    record = section.record
    corpus = record.corpus and f"{record.corpus}@{record.data_version}"
    settings = {"table": section.name, "corpus": corpus, "sample": record.sample}
    yield f"Signature: {Signature({'veilbench': __version__, **settings})}"
    yield r"Needs \usepackage{booktabs,graphicx}"
    yield from record.commands
    for cell in {(c.model, c.signature, c.restorer, c.recipe): c for c in section.cells}.values():
        parts = cell.model, cell.signature, cell.restorer, cell.recipe
        if cell.value is not None and any(parts):
            yield f"{cell.column}: {' '.join(filter(None, parts))}"


def _figures(grid: Grid, title: str, label: str) -> list[str]:
    rows = {row: cells for row, cells in grid.rows.items() if any(map(_has_figure, cells))}
    if not rows:
        return [f"% {_one_line(grid.metric)}: not run"]
    used = [n for n in range(len(grid.columns)) if any(_has_figure(r[n]) for r in rows.values())]
    shown = [cell for cells in rows.values() for cell in cells if cell and cell.value]
    legend = {
        "The best is in bold.": any(cell.best for cell in shown),
        f"${_STAND_IN}$ Not the paper's model, settings or rows.": any(c.stand_in for c in shown),
        f"${_STORED}$ {STORED.capitalize()}.": any(cell.stored for cell in shown),
    }
    return _float(
        " ".join([title, *(text for text, applies in legend.items() if applies)]),
        label,
        "l" + "r" * len(used),
        ["", *(_heading(grid.columns[n]) for n in used)],
        [[_escaped(row), *(_cell(cells[n]) for n in used)] for row, cells in rows.items()],
    )


def _paired_tests(grid: Grid, title: str, label: str) -> list[str]:
    rows = [
        [t.row, t.column, t.value, t.versus, t.rival_value, t.difference, t.interval, t.p_value]
        for t in grid.comparisons
    ]
    return _float(
        f"{title} {_escaped(PAIRED_TEST)}",
        f"{label}-paired",
        "llrlrrrr",
        ["", "", "Score", "Best reference", "Score", "Difference", r"95\% interval", "$p$"],
        [list(map(_escaped, row)) for row in rows],
    )


def _float(
    caption: str, label: str, alignment: str, header: list[str], rows: Sequence[list[str]]
) -> list[str]:
    head, *body = (" & ".join(row) + r" \\" for row in (header, *rows))
    return [
        "",
        r"\begin{table}[htbp]",
        r"\centering\small",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        head,
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}}",
        rf"\caption{{{caption}}}",
        rf"\label{{{label}}}",
        r"\end{table}",
    ]


def _has_figure(shown: Shown | None) -> bool:
    return bool(shown and shown.value)


def _heading(name: str) -> str:
    lines = textwrap.wrap(name, _LONGEST_HEADING, break_long_words=False, break_on_hyphens=False)
    stacked = r"\\".join(map(_escaped, lines))
    return rf"\shortstack[r]{{{stacked}}}" if len(lines) > 1 else stacked


def _cell(shown: Shown | None) -> str:
    if shown is None or not shown.value:
        return "--"
    value = _escaped(shown.value)
    marks = _STAND_IN * shown.stand_in + _STORED * shown.stored
    # A mark takes no width, so that the digits stay in line.
    mark = rf"\rlap{{$^{{{marks}}}$}}" if marks else ""
    return (rf"\textbf{{{value}}}" if shown.best else value) + mark


def _escaped(text: str) -> str:
    return _one_line(text).translate(_ESCAPES)


def _one_line(text: str) -> str:
    """TeX also reads `^^M` as a line end, which would let a name out of a comment."""
    return " ".join(text.split()).replace("^^", "^ ^")
