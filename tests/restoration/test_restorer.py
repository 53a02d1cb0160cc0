import dataclasses
import math
import pickle
from unicodedata import normalize

import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from veilbench import (
    Edit,
    Restorer,
    RestoringTransformer,
    VeilbenchError,
    restore,
    restore_batch,
)
from veilbench.restoration.engine import restored
from veilbench.restoration.kept_terms import KeptTerms


def test_a_restorer_is_frozen_and_pickles_as_its_options():
    restorer = Restorer("en", min_confidence=0.5, keep={"l0ser", "n00b"}, words=["zorblat"])
    restore("a f00l", restorer)
    assert pickle.loads(pickle.dumps(restorer)) == restorer
    assert len(pickle.dumps(restorer)) < 500
    with pytest.raises(dataclasses.FrozenInstanceError):
        restorer.keep = ()


def test_a_result_is_a_pair_that_keeps_its_confidences_through_pickling():
    edits = [Edit(0, 1, "x", ("a",)), Edit(2, 3, "y", ("b",))]
    result = pickle.loads(pickle.dumps(restored("a b", edits, [0.6, 0.9])))
    assert result == ("x y", tuple(edits))
    assert result.confidences == (0.6, 0.9)
    sure = result.at_least("a b", 0.9)
    assert (sure.text, sure.confidences) == ("a y", (0.9,))


def test_an_edit_that_would_make_a_formula_goes_with_its_confidence():
    result = restored("a b", [Edit(0, 1, "=", ("a",)), Edit(2, 3, "y", ("b",))], [0.6, 0.9])
    assert (result.text, result.confidences) == ("a y", (0.9,))


def test_kept_words_stay_and_the_rest_is_restored():
    result = restore("L0ser, you m0ron", Restorer("en", keep=["l0ser"]))
    assert (result.text, result.language) == ("L0ser, you moron", "en")
    assert restore(result.text, Restorer("en", keep=["l0ser"])).edits == ()


@pytest.mark.parametrize(
    ("term", "text", "is_kept"),
    [
        ("l0ser", "l0ser!", True),
        ("l0ser", "l0sers", False),
        ("0ser", "l0ser", False),
        ("th3 team", "TH3 TEAM wins", True),
        ("$hop", "$hop", True),
        ("café", normalize("NFD", "café"), True),
        ("쥔쨔", "쥔쨔로", True),
    ],
)
def test_a_kept_term_is_a_whole_word_or_phrase(term, text, is_kept):
    edits = [Edit(1, 2, "x", ()), Edit(1, 1, "x", ())]
    assert KeptTerms([term]).spared_by(text, edits) == [not is_kept] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"language": "english"}, "Unknown language"),
        ({"min_confidence": 90}, "from 0 to 1"),
        ({"keep": "l0ser"}, "must be a list"),
        ({"words": [1]}, "not a string"),
        ({"folder": "nowhere"}, "not a folder"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(VeilbenchError, match=message):
        Restorer(**{"language": "en", **options})


def test_missing_texts_pass_through_a_batch():
    texts = [result.text for result in restore_batch([None, "сlown", math.nan, pd.NA], "homoglyph")]
    assert texts[:2] == [None, "clown"] and math.isnan(texts[2]) and texts[3] is pd.NA


@pytest.mark.parametrize("table", [pd.DataFrame({"t3xt": ["a"]}), {"t3xt": ["a"]}])
def test_a_table_is_refused(table):
    with pytest.raises(VeilbenchError, match="Pass one column"):
        restore_batch(table, "en")


def test_the_transformer_drops_into_a_pipeline():
    frame = pd.DataFrame({"text": ["you clown", "you friend"]}, index=[7, 9])
    words = make_pipeline(RestoringTransformer("homoglyph"), CountVectorizer())
    model = clone(make_pipeline(make_column_transformer((words, "text")), MultinomialNB()))
    model = pickle.loads(pickle.dumps(model.fit(frame, [1, 0])))
    assert list(model.predict(pd.DataFrame({"text": ["сlоwn", "friеnd"]}))) == [1, 0]
    column = pd.Series(["сlоwn", None], index=[7, 9])
    expected = pd.Series(["clown", None], index=[7, 9])
    assert RestoringTransformer("homoglyph").fit_transform(column).equals(expected)
    with pytest.raises(VeilbenchError, match="one column"):
        RestoringTransformer().transform(frame)
