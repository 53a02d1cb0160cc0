from veilbench.eval.tables.claims import verdicts
from veilbench.eval.tables.kotox_rules import _NAMES
from veilbench.eval.tables.published import published
from veilbench.eval.tables.registry import get_table
from veilbench.results.cells import cell


def judged(table, changes=()):
    """Each claim's verdicts on the paper's own figures."""
    figures = {key[1:]: value for key, value in published().items() if key[0] == table}
    cells = [cell(*key, value) for key, value in (figures | dict(changes)).items()]
    return [
        {verdict.column: verdict.holds for verdict in verdicts(claim, cells)}
        for claim in get_table(table).claims
    ]


def test_the_papers_own_figures_bear_out_their_claims():
    for claim in judged("davidson-6") + judged("davidson-7"):
        assert list(claim.values()) == [True] * 4
    assert list(judged("kotox-4")[0].values()) == [True] * 3


def test_the_papers_own_table_8_misses_its_claim_for_two_models():
    expected = {"DistilBERT": True, "RoBERTa": True, "HateBERT": False, "XLM-R": False}
    assert judged("davidson-8") == [expected]


def test_other_figures_overturn_a_claim():
    changes = {("mixed", "RoBERTa", "recall"): 0.9, ("realistic", "RoBERTa", "f1"): 0.7}
    assert [claim["RoBERTa"] for claim in judged("davidson-6", changes)] == [False, False]
    assert not judged("davidson-7", {("masking", "XLM-R", "f1"): 0.9})[0]["XLM-R"]
    gap = "authors' total → authors' total", "HateBERT", "macro_f1_gap"
    assert not judged("kotox-4", {gap: 11})[0]["HateBERT"]


def test_a_model_without_the_figures_gets_no_verdict():
    assert "XLM-R" not in judged("davidson-7", {("spacing", "XLM-R", "f1"): None})[0]


def test_f1_that_rises_only_with_the_toxic_share_is_no_recovery():
    def holds(recall):
        figures = {("1", "f1"): 0.5, ("4 or more", "f1"): 0.6, ("1", "recall"): 0.5}
        figures["4 or more", "recall"] = recall
        return get_table("davidson-figure-3").claims[0].judge(figures)[0]

    assert holds(0.55) and not holds(0.45)


def test_spacing_causes_no_errors_in_a_model_that_makes_none():
    judge = get_table("kotox-figure-4").claims[0].judge
    figures = {(name, "error_rate_authors"): 0.0 for name in _NAMES.values()}
    assert not judge(figures)[0]
    assert judge(figures | {(_NAMES[15], "error_rate_authors"): 0.1})[0]
