from hypothesis import given, settings
from hypothesis import strategies as st

from veilbench.restoration.alignment import edits_between
from veilbench.restoration.composition import in_sequence
from veilbench.restoration.engine import restored
from veilbench.text.edits import Edit, apply_edits

TEXTS = st.text("abc ", max_size=10)


def passes(original, middle, last):
    first = restored(original, edits_between(original, middle, "first"))
    return in_sequence(original, first, restored(middle, edits_between(middle, last, "second")))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(TEXTS, TEXTS, TEXTS)
def test_two_passes_replay_as_one(original, middle, last):
    result = passes(original, middle, last)
    assert result.text == apply_edits(original, result.edits) == last


def test_only_edits_that_overlap_are_merged():
    assert passes("a b c", "xx b y", "xx z w").edits == (
        Edit(0, 1, "xx", ("first",)),
        Edit(2, 3, "z", ("second",)),
        Edit(4, 5, "w", ("first", "second")),
    )
