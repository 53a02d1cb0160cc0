import pytest

from tests.support.tiny_model import plain_logits, tiny_classifier
from veilbench.models.bertscore import BertScorer
from veilbench.models.classifier import load_classifier

pytestmark = pytest.mark.gpu

TEXTS = ["you clown", "", "what a nice day it is, my friend", "YOU CLOWN", "j3rk 👩‍🚒"]


@pytest.mark.parametrize("architecture", ["bert", "distilbert", "roberta", "xlm-roberta"])
def test_scores_equal_those_of_plain_transformers_on_the_cpu(tmp_path, architecture, device):
    folder = tiny_classifier(tmp_path, ("toxic", "neutral"), architecture=architecture)
    classifier = load_classifier(folder)
    assert classifier.model.device.type == device.kind
    scores = classifier.score(TEXTS)
    expected = plain_logits(folder, TEXTS).softmax(1)[:, 0]
    assert scores.probabilities == pytest.approx(expected, abs=1e-5)
    assert scores.truncated == 0


def test_bertscore_equals_the_cpus(tmp_path, device, request):
    folder, references = str(tiny_classifier(tmp_path, None)), ["you fool"] * len(TEXTS)
    found = BertScorer(folder).score(TEXTS, references)
    request.getfixturevalue("fp32_cpu")
    assert found == pytest.approx(BertScorer(folder).score(TEXTS, references), abs=1e-4)
