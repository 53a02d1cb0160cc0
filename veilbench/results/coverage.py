"""How many of the papers' own figures have been measured like for like."""

from collections.abc import Iterable
from typing import NamedTuple

from veilbench.results.cells import Cell

_PAPERS = {"davidson": "Davidson", "homoglyph": "homoglyphs", "kotox": "KOTOX"}


class Coverage(NamedTuple):
    measured: int
    printed: int


def coverage(cells: Iterable[Cell]) -> dict[str, Coverage]:
    """By paper. A stand-in is not like for like, and so does not count as measured."""
    printed = [cell for cell in cells if cell.paper is not None]
    return {
        paper: Coverage(sum(cell.status == "measured" for cell in own), len(own))
        for prefix, paper in _PAPERS.items()
        if (own := [cell for cell in printed if cell.table.startswith(f"{prefix}-")])
    }


def coverage_sentence(cells: Iterable[Cell]) -> str:
    """Empty if the cells hold no figure from a paper."""
    papers = coverage(cells)
    if not papers:
        return ""
    measured, printed = map(sum, zip(*papers.values(), strict=True))
    parts = ", ".join(f"{paper} {own.measured} of {own.printed}" for paper, own in papers.items())
    return f"Like for like, {measured} of the papers' {printed} cells have been measured: {parts}."
