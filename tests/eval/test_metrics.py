import numpy as np
import pytest
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as reference

from veilbench.eval import metrics


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1)), min_size=1, max_size=30))
def test_scores_equal_scikit_learns(rows):
    labels, predicted = zip(*rows, strict=True)
    precision, recall, f1, support = reference.precision_recall_fscore_support(
        labels, predicted, labels=[0, 1], zero_division=0
    )
    ours = {name: score.value for name, score in metrics.classification(labels, predicted).items()}
    assert ours == pytest.approx(
        {
            "accuracy": reference.accuracy_score(labels, predicted),
            "error_rate": 1 - reference.accuracy_score(labels, predicted),
            "precision": precision[1],
            "recall": recall[1],
            "f1": f1[1],
            "macro_f1": f1.mean(),
            "false_alarm_rate": 1 - recall[0] if support[0] else 0,
        }
    )


def test_one_constant_answer_scores_a_third():
    assert metrics.classification([0, 1] * 9, [1] * 18)["macro_f1"].value == pytest.approx(1 / 3)


@pytest.mark.parametrize("rows", [400, 50_000])
def test_intervals_match_the_binomial_interval(rows):
    values = np.arange(rows) < 0.3 * rows
    ours = metrics.mean(values)
    exact = scipy.stats.binomtest(int(values.sum()), rows).proportion_ci()
    assert (ours.low, ours.high) == pytest.approx(exact, abs=0.08 * (exact.high - exact.low))


def test_repeating_a_groups_rows_does_not_narrow_the_interval():
    values, groups = np.arange(100) % 3 == 0, np.arange(100)
    once, grouped = metrics.mean(values), metrics.mean(np.tile(values, 9), np.tile(groups, 9))
    assert (grouped.low, grouped.high) == pytest.approx((once.low, once.high))
    assert metrics.mean(np.tile(values, 9)).low > once.low + 0.03


def test_differences_are_paired_by_group_whatever_the_order():
    values, groups = np.arange(100) % 3, [f"pair {n}" for n in range(100)]
    change = metrics.mean(values + 1, groups) - metrics.mean(values[::-1], groups[::-1])
    assert (change.low, change.value, change.high) == pytest.approx((1, 1, 1))


def test_seeds_are_averaged_and_scaled():
    both = metrics.average([metrics.mean([0, 1]), metrics.mean([1, 1])]) * 100
    assert (both.low, both.value, both.high) == (0, 75, 100)


def test_a_share_with_no_miss_has_the_exact_binomial_interval():
    exact = scipy.stats.binomtest(20, 20).proportion_ci()
    scores = metrics.classification([1] * 20 + [0] * 5, [1] * 20 + [0] * 5)
    for perfect in metrics.mean([True] * 20), scores["recall"], scores["precision"]:
        assert (perfect.low, perfect.high) == pytest.approx(exact)
    assert exact.low < scores["f1"].low < scores["f1"].high == 1
    none = metrics.mean([0] * 60, np.arange(60) % 20) * 100
    assert (none.low, none.high) == pytest.approx((0, 100 * (1 - exact.low)))
    counts = metrics.mean([0, 2] * 10)
    assert counts.low < counts.value == 1 < counts.high


def test_the_p_value_is_close_to_the_exact_sign_tests():
    ours, theirs = np.zeros((2, 400))
    ours[:40], theirs[40:65] = 1, 1
    exact = scipy.stats.binomtest(40, 65).pvalue
    assert (metrics.mean(ours) - metrics.mean(theirs)).p_value == pytest.approx(exact, abs=0.03)
    assert (metrics.mean(ours) - metrics.mean(ours)).p_value == 1


def test_no_rows_is_an_error():
    with pytest.raises(ValueError, match="no rows"):
        metrics.mean([])


def test_the_interval_of_several_seeds_holds_their_spread():
    runs = [metrics.mean([1] * hits + [0] * (20_000 - hits)) for hits in (6_000, 8_000, 10_000)]
    found = metrics.average(runs) * 100
    assert (found.value, found.seed_sd) == pytest.approx((40, 10))
    assert found.low < 34 and found.high > 46 and runs[1].high < 0.41
    same = found - found
    assert (same.low, same.high, same.seed_sd) == (0, 0, 0)
    assert metrics.average(runs[:1]).seed_sd is None
