import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veilbench import apply_edits, restore

EXPECTED = {
    "none": "You сlоwn ﬁne\u0301",
    "nfc": "You сlоwn ﬁné",
    "nfkd": "You сlоwn fine\u0301",
    "unidecode": "You slown fine",
    "cyrtranslit": "You slown ﬁne\u0301",
    "disarm": "You clown finé",
    "decancer": "You clown fine",
}


@pytest.mark.parametrize("method", EXPECTED)
def test_each_baseline_gives_its_librarys_answer(method):
    assert restore(EXPECTED["none"], method).text == EXPECTED[method]


@settings(max_examples=30)
@given(st.text())
def test_edits_replay(text):
    for method in EXPECTED:
        result = restore(text, method)
        assert apply_edits(text, result.edits) == result.text
