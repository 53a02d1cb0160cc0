"""The reference results are current, and the README quotes them."""

from pathlib import Path

import pytest

from veilbench.results.coverage import coverage_sentence
from veilbench.results.folder import REFERENCE, read_results
from veilbench.results.staleness import changed_system

CELLS = read_results(REFERENCE).cells
README = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
PEER, BY_LANGUAGE = "symspellpy, by word", "veilbench, by language"
LANGUAGES = "de", "es", "fr", "it", "nl", "pl", "pt"

HEADLINES = {
    "HateCheck's": [
        ("human-restoration", "en", c, "exact_percent") for c in (PEER, "veilbench en")
    ],
    "Abusive words": [
        ("harm", "All English texts", c, "invented_per_10000") for c in (PEER, "veilbench en")
    ],
    "Homoglyph tweets": [("homoglyph-1", "veilbench homoglyph", "test", "word_cosine")],
    "DistilBERT's": [("davidson-6", r, "DistilBERT", "f1") for r in ("mixed", "mixed, restored")],
    "KOTOX deob": [("kotox-5", r, "no LLM", "chrF") for r in ("Copy the input", "veilbench ko")],
}


def value(*key):
    return next(cell.value for cell in CELLS if cell.key == key)


def line(start):
    return next(line for line in README.splitlines() if line.startswith(f"| {start}"))


@pytest.mark.parametrize("start", HEADLINES)
def test_a_headline_figure_is_the_measured_one(start):
    for figure in (value(*key) for key in HEADLINES[start]):
        assert f"| {figure:.{3 if figure < 1 else 1}f}" in line(start)


@pytest.mark.parametrize("column", [PEER, BY_LANGUAGE])
def test_the_range_over_languages_is_the_measured_one(column):
    figures = [value("human-restoration", code, column, "exact_percent") for code in LANGUAGES]
    assert f"{min(figures):.0f}% to {max(figures):.0f}%" in line("The same in seven")


def test_the_readme_counts_the_cells_measured_like_for_like():
    assert coverage_sentence(CELLS) in README


def test_no_figure_comes_from_an_earlier_restorer():
    stale = {cell.table for cell in CELLS if cell.value is not None and changed_system(cell, {})}
    assert not stale, "run: veilbench eval --refresh --out veilbench/results/reference"


def test_no_figure_of_an_llm_rests_on_a_few_rows():
    generated = [cell for cell in CELLS if cell.value is not None and "backend:" in cell.signature]
    assert [cell.key for cell in generated if cell.rows < 100] == []
