import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from veilbench.text.arrow import EDITS_TYPE, edits_array, edits_from_array
from veilbench.text.edits import Edit, apply_edits, edited


def edit(start, end, text):
    return Edit(start, end, text, ("rule",))


@pytest.mark.parametrize(
    ("original", "edits", "expected"),
    [
        ("", [], ""),
        ("you clown", [edit(4, 9, "cl0wn")], "you cl0wn"),
        ("😀 jerk", [edit(2, 3, "J"), edit(6, 6, "!")], "😀 Jerk!"),
        ("a b", [edit(1, 2, "")], "ab"),
    ],
)
def test_edits_replay_by_code_point(original, edits, expected):
    assert apply_edits(original, edits) == expected


@pytest.mark.parametrize(
    "edits",
    [[edit(2, 3, "x"), edit(0, 1, "x")], [edit(0, 2, "x"), edit(1, 3, "x")], [edit(3, 5, "x")]],
)
def test_unsorted_overlapping_or_overlong_edits_are_refused(edits):
    with pytest.raises(ValueError, match="out of order"):
        apply_edits("jerk", edits)


def test_no_edit_makes_a_formula():
    assert edited("a fool", [edit(0, 1, "@"), edit(2, 6, "f00l")]).text == "a f00l"
    assert edited("@sam a", [edit(5, 6, "@")]).text == "@sam @"


_EDITS = st.builds(
    Edit, st.integers(0, 99), st.integers(0, 99), st.text(), st.lists(st.text()).map(tuple)
)


@given(st.lists(st.lists(_EDITS, max_size=3), max_size=4))
def test_edits_survive_arrow(rows):
    array = edits_array(rows)
    assert array.type == EDITS_TYPE
    assert edits_from_array(pa.chunked_array([array])) == rows
    assert edits_from_array(pa.chunked_array([array]).slice(min(1, len(rows)))) == rows[1:]
