from veilbench.results.cells import Cell
from veilbench.results.coverage import coverage_sentence


def test_only_measured_cells_with_a_figure_in_the_paper_count():
    cells = [
        Cell("davidson-6", value=0.9, paper=0.9),
        Cell("davidson-7", paper=0.9, status="not run"),
        Cell("davidson-7", value=0.5),
        Cell("kotox-4", value=0.8, paper=0.9, status="stand-in"),
    ]
    assert coverage_sentence(cells) == (
        "Like for like, 1 of the papers' 3 cells have been measured: Davidson 1 of 2, KOTOX 0 of 1."
    )
    assert coverage_sentence(cells[2:3]) == ""
