import pytest
import torch
from sklearn.linear_model import LogisticRegression

from tests.support.tiny_model import tiny_classifier
from veilbench.models.classifier import load_classifier
from veilbench.models.device import Device
from veilbench.models.frozen import FrozenClassifier

TEXTS = ["you clown", "nice day", "you fool you", "good friend", "jerk", "you clown"]
LABELS = [1, 0, 1, 0, 1, 1]


@pytest.fixture
def plain(tmp_path):
    return load_classifier(tiny_classifier(tmp_path), device=Device("cpu", "fp32"))


def test_the_new_layer_reads_what_the_old_one_did(plain):
    def pooled(texts):
        with torch.inference_mode():
            inputs = (plain.tokenizer(text, return_tensors="pt") for text in texts)
            return [plain.model.bert(**one).pooler_output[0].tolist() for one in inputs]

    unseen = ["idiot", "you nice friend"]
    expected = LogisticRegression().fit(pooled(TEXTS), LABELS).predict_proba(pooled(unseen))[:, 1]
    found = FrozenClassifier(**vars(plain)).fit(TEXTS, LABELS)(unseen)
    assert found == pytest.approx(expected, abs=1e-6)
    assert abs(found[0] - found[1]) > 1e-5


def test_it_scores_as_before_and_reads_each_text_once(plain):
    expected = plain.score(TEXTS).probabilities
    frozen, read = FrozenClassifier(**vars(plain)), []
    plain.model.register_forward_hook(lambda _, __, output: read.append(len(output.logits)))
    frozen.score(TEXTS[:2])
    frozen.fit(TEXTS, LABELS)(["You Clown"])
    assert frozen.score(TEXTS).probabilities == pytest.approx(expected, abs=1e-6)
    assert sum(read) == len(set(TEXTS))
