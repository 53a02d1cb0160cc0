import numpy as np
import pyarrow.parquet as pq
import pytest

from veilbench.errors import VeilbenchError
from veilbench.eval.labelled import Labelled
from veilbench.eval.systems.predictions import Scorer, predict


def rows(name, *texts):
    ids = list(range(len(texts)))
    return Labelled(name, ids, texts, [1] * len(texts), ids)


class Model:
    """Scores a text by its length, and remembers what it was asked."""

    def __init__(self, weights=""):
        self.weights, self.asked = weights, []

    def __call__(self):
        return Scorer(self.score, self.weights)

    def score(self, texts):
        if "kill" in texts:
            raise KeyboardInterrupt
        self.asked += texts
        return np.array([len(text) / 8 for text in texts]), [len(text) > 4 for text in texts]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.parquet"


def test_each_text_is_scored_once_across_sets_and_runs(path):
    model = Model()
    predict(path, "s", [rows("a", "fool", "clown", "fool"), rows("b", "clown", "ok")], model)
    [later] = predict(path, "s", [rows("c", "clown", "you")], model)
    assert model.asked == ["fool", "clown", "ok", "you"]
    assert (list(later.probabilities), later.truncated) == ([0.625, 0.375], 1)
    assert pq.read_table(path)["test_set"].to_pylist() == list("aaabbcc")


def test_known_texts_need_no_model(path):
    predict(path, "s", [rows("a", "fool")], Model())
    assert predict(path, "s", [rows("b", "fool")], None)[0].probabilities == [0.5]


@pytest.mark.parametrize(("signature", "weights"), [("other", ""), ("s", "retrained")])
def test_answers_of_another_model_are_never_mixed_in(path, signature, weights):
    predict(path, "s", [rows("a", "fool")], Model())
    model = Model(weights)
    predict(path, signature, [rows("a", "fool", "you")], model)
    assert model.asked == ["fool", "you"]


def test_a_kill_keeps_the_finished_sets(path):
    model = Model()
    with pytest.raises(KeyboardInterrupt):
        predict(path, "s", [rows("a", "fool"), rows("b", "kill")], model)
    predict(path, "s", [rows("a", "fool"), rows("b", "you")], model)
    assert model.asked == ["fool", "you"]


def test_a_newer_format_is_refused(path):
    predict(path, "s", [rows("a", "fool")], Model())
    pq.write_table(pq.read_table(path).replace_schema_metadata({"format": "2"}), path)
    with pytest.raises(VeilbenchError, match="later veilbench"):
        predict(path, "s", [rows("a", "fool")], Model())
