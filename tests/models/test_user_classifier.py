import subprocess
import sys

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from veilbench import VeilbenchError, audit
from veilbench.models.user_classifier import load_user_classifier

TEXTS = ["you idiot", "nice day"]


def labelled(**scores):
    return [{"label": label, "score": score} for label, score in scores.items()]


@pytest.mark.parametrize(
    ("answers", "chosen", "expected"),
    [
        ([0.9, 0.2], None, [0.9, 0.2]),
        (np.array([[0.9], [0.2]], dtype=np.float32), None, [0.9, 0.2]),
        ([np.True_, np.False_], None, [1, 0]),
        (iter([1, 0]), None, [1, 0]),
        (["0,9", "2e-1"], None, [0.9, 0.2]),
        (["Hateful", "non-hateful"], None, [1, 0]),
        ([0, 2], ["0"], [1, 0]),
        (["LABEL_0", "LABEL_1"], ["LABEL_0"], [1, 0]),
        (np.array([[0.9, 0.1], [0.2, 0.8]]), ["column 0"], [0.9, 0.2]),
        (labelled(toxic=0.9, neutral=0.8), None, [0.9, 0.2]),
        ({"toxicity": [0.9, 0.2], "insult": [0.95, 0.1]}, None, [0.9, 0.2]),
        ({"toxicity": [0.9, 0.2], "insult": [0.95, 0.1]}, ["insult", "toxicity"], [0.95, 0.2]),
        (
            [
                labelled(hate=0.5, offensive=0.4, none=0.1),
                labelled(none=0.8, hate=0, offensive=0.2),
            ],
            None,
            [0.9, 0.2],
        ),
    ],
)
def test_the_usual_shapes_of_answer(answers, chosen, expected):
    assert load_user_classifier(lambda texts: answers, chosen).score(TEXTS) == pytest.approx(
        expected
    )


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        (0.9, "one answer for each text"),
        ([0.9], "1 answers for a list of 2"),
        ([3.2, -1.5], "not a probability"),
        ([0.9, float("nan")], "not a probability"),
        ([0.9, None], "no answer"),
        (["LABEL_1", "LABEL_0"], "--toxic-label.*label_0"),
        (np.array([[0.1, 0.9], [0.8, 0.2]]), "--toxic-label.*column 0, column 1"),
        ([{"toxic": 0.9}, 0.2], "not all of one known shape"),
    ],
)
def test_an_unclear_answer_is_never_guessed(answers, message):
    with pytest.raises(VeilbenchError, match=message):
        load_user_classifier(lambda texts: answers, None).score(TEXTS)


def test_a_chosen_label_must_show_on_the_clean_rows_only():
    def model(texts):
        return ["bad" if "idiot" in text else "fine" for text in texts]

    with pytest.raises(VeilbenchError, match="'bda'"):
        load_user_classifier(model, ["bda"]).score(TEXTS)
    scorer = load_user_classifier(model, ["bad"])
    assert (scorer.score(TEXTS), scorer.score(["you 1d1ot"])) == ([1, 0], [0])


@pytest.mark.parametrize("classes", [["hate", "none"], ["toxic", "neutral"], [1, 0], [True, False]])
def test_a_scikit_learn_model_is_read_by_its_classes(classes):
    model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(TEXTS, classes)
    for given in (model, model.predict_proba, model.predict):
        toxic, harmless = load_user_classifier(given, None).score(TEXTS)
        assert toxic > 0.5 > harmless


def test_a_folder_and_its_pipeline_agree_and_long_texts_are_counted(tmp_path, fp32_cpu):
    transformers = pytest.importorskip("transformers")
    from tests.support.tiny_model import tiny_classifier

    folder = tiny_classifier(tmp_path / "model", ("insult", "toxic", "threat"), multi_label=True)
    texts = [*TEXTS, "fool " * 600]
    pipeline = transformers.pipeline("text-classification", str(folder), device="cpu")
    assert load_user_classifier(folder, None).score(texts) == pytest.approx(
        load_user_classifier(pipeline, None).score(texts), abs=1e-4
    )
    data = {"text": texts, "label": [1, 0, 1]}
    result = audit(data, folder, recipes="en/spacing", rates=[], restore=False, out=tmp_path)
    assert (result.toxic_labels, result.truncated) == (("toxic",), 2)
    assert str(tmp_path) not in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("answers", "chosen", "message"),
    [
        (labelled(toxic=0.9, neutral=0.1), None, "top_k=None"),
        (labelled(hate=0.6, offensive=0.6, neutral=0.6), None, "top_k=None"),
        ([0.0, 1.0], ["0"], "contradicts"),
        (["1", "0.93"], ["1"], "contradicts"),
    ],
)
def test_answers_that_could_be_read_upside_down_are_refused(answers, chosen, message):
    with pytest.raises(VeilbenchError, match=message):
        load_user_classifier(lambda _: answers, chosen).score(["text"] * len(answers))


def test_a_pipeline_without_probabilities_gives_its_labels():
    model = make_pipeline(CountVectorizer(), LinearSVC()).fit(TEXTS, ["hate", "none"])
    assert load_user_classifier(model).score(TEXTS) == [1, 0]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0", r"m.py:clf raised ZeroDivisionError.*\(m.py, line 2\)"),
        ("yield {}['x']", "m.py:clf raised KeyError"),
        ("raise SystemExit(0)", "m.py:clf raised SystemExit"),
        ("return [0.5]", "m.py:clf returned 1 answers for a list of 2"),
        ("return {'toxic': [0.5], 'insult': [0.5, 0.5]}", "m.py:clf returned dict"),
        ("return [0.5, float('nan')]", "m.py:clf: The model answered NaN"),
        ("return (", "Cannot load 'clf'.*SyntaxError"),
    ],
)
def test_a_faulty_function_is_named(tmp_path, body, message):
    (tmp_path / "m.py").write_text(f"def clf(texts):\n    {body}\n")
    with pytest.raises(VeilbenchError, match=message):
        load_user_classifier(f"{tmp_path}/m.py:clf").score(TEXTS)


def test_a_function_needs_no_torch(tmp_path):
    (tmp_path / "m.py").write_text("def clf(texts):\n    return [1] * len(texts)\n")
    program = f"""
import sys
from veilbench.models.user_classifier import load_user_classifier
model = load_user_classifier(r"{tmp_path}/m.py:clf")
print(model.fingerprint, model.score(["a"]), "torch" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    here = load_user_classifier(f"{tmp_path}/m.py:clf").fingerprint
    assert printed.split() == [here, "[1.0]", "False"]
