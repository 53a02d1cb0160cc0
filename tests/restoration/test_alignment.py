import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veilbench.restoration.alignment import edits_between
from veilbench.text.edits import Edit, apply_edits


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", "", []),
        ("same", "same", []),
        ("", "new", [(0, 0, "new")]),
        ("gone", "", [(0, 4, "")]),
        ("you f00l!", "you fool!", [(5, 7, "oo")]),
        ("a ж b", "a zh b", [(2, 3, "zh")]),
    ],
)
def test_edits_are_small(before, after, expected):
    assert edits_between(before, after, "r") == [Edit(*edit, ("r",)) for edit in expected]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text("abж ", max_size=12), st.text("abc ", max_size=12), st.sampled_from([1, 1500]))
def test_edits_replay(before, after, repeats):
    before, after = before * repeats, after * repeats
    assert apply_edits(before, edits_between(before, after, "r")) == after


def test_a_long_text_stays_aligned_across_windows():
    before = " ".join(f"{number}ж" for number in range(20_000))
    edits = edits_between(before, before.replace("ж", "zh"), "r")
    assert sum(edit.end - edit.start for edit in edits) < 20_100
