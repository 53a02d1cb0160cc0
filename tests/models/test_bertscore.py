import pytest

from tests.support.tiny_model import tiny_classifier
from veilbench.models.bertscore import BertScorer


def test_scores_do_not_depend_on_the_batch_and_an_empty_text_scores_nothing(tmp_path):
    scorer = BertScorer(str(tiny_classifier(tmp_path, labels=None)))
    texts = ["you clown", "you fool", "", "nice day " * 200]
    same, near, empty, long = scorer.score(texts, ["you clown"] * 4)
    assert (same, empty) == (pytest.approx(1), 0)
    assert long < near < 0.999
    assert scorer.score(["you clown"], ["you fool"])[0] == pytest.approx(near, abs=1e-5)
    kept = scorer.score(["you fool", "you clown"], ["you fool"] * 2)
    assert kept == pytest.approx([1, near], abs=1e-5)
