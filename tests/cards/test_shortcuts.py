import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from veilbench.cards.shortcuts import audit_shortcuts, labelled_rows
from veilbench.storage.release import Release


def audit(**splits):
    """Each row is (label, length, number of edits)."""
    tables = {
        name: pa.Table.from_pylist(
            [{"label": label, "text": "바" * n, "edits": [0] * edits} for label, n, edits in rows]
        )
        for name, rows in splits.items()
    }
    return next(audit_shortcuts(Release(None, {"c": tables}), labelled_rows), None)


def test_a_planted_shortcut_is_found_in_either_direction():
    rows = [(0, 9, 0), (0, 8, 1), (1, 3, 2), (1, 2, 5)]
    found = audit(train=rows, test=rows)
    assert found.rules["Number of edits"] == (2, True, (1, 1))
    assert found.rules["Length"] == (8, False, (1, 1))
    assert found.rules["Has an edit"].score == pytest.approx(((2 / 3 + 0.8) / 2, 0.8))
    assert found.constant == pytest.approx((1 / 3, 2 / 3))


def test_the_threshold_does_not_see_the_test_split():
    found = audit(train=[(0, 1, 1), (1, 9, 1)], test=[(1, 1, 1), (0, 9, 1)])
    assert (found.fitted_on, found.scored_on) == (("train",), "test")
    assert dict(found.rules) == {"Length": (9, True, (0, 0))}


def test_one_class_gives_no_audit():
    assert audit(test=[(1, 1, 1), (1, 2, 2)]) is None


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(1, 4)), max_size=12))
def test_scores_agree_with_scikit_learn(drawn):
    rows = [(0, 1), (1, 2), *drawn]
    rule = audit(test=[(label, length, 0) for label, length in rows]).rules["Length"]
    labels = [label for label, _ in rows]
    answers = [(length >= rule.threshold) == rule.upwards for _, length in rows]
    neutral, toxic = f1_score(labels, answers, average=None)
    assert rule.score == pytest.approx(((neutral + toxic) / 2, toxic))
