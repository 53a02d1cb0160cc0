from veilbench.eval.cells import cell
from veilbench.eval.claims import verdicts
from veilbench.eval.published import published
from veilbench.eval.registry import get_table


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
