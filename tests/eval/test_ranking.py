from veilbench.eval.comparison import worth_keeping
from veilbench.eval.ranking import Ranking
from veilbench.results.cells import cell

RANKING = Ranking("rows", lower=("distance",), apart=("ceiling",))


def figure(row, value, rows=100, **fields):
    return cell(row, "test", "distance", value, rows=rows, **fields)


CELLS = [
    figure("ceiling", 0),
    figure("an LLM on a few rows", 1, rows=8),
    figure("ours", 2, restorer="en@1"),
    figure("good peer", 3),
    figure("poor peer", 4),
    figure("not run", None),
]


def test_neither_a_ceiling_nor_a_figure_from_a_sample_is_the_best():
    [contest] = RANKING.contests(CELLS)
    assert [found.row for found in RANKING.best(contest)] == ["ours"]
    assert RANKING.without_samples(CELLS) == [CELLS[0], *CELLS[2:]]


def test_the_best_peer_stays_testable_in_case_ours_gets_worse():
    kept = worth_keeping(RANKING, CELLS, {found.key: [0.0] for found in CELLS})
    assert [key[1] for key in kept] == ["ours", "good peer"]


def test_a_constant_answer_competes_on_f1_but_not_on_recall():
    for metric, best in ("f1", "all toxic"), ("recall", "model"):
        cells = [cell("r", "all toxic", metric, 0.9), cell("r", "model", metric, 0.5)]
        assert [found.column for found in Ranking().best(cells)] == [best]
