import pytest

from veilbench.errors import VeilbenchError
from veilbench.text.limits import MAX_TEXT_BYTES, check_text, check_texts


@pytest.mark.parametrize(("character", "size"), [("a", 1), ("바", 3), ("😂", 4), ("\ud83d", 3)])
def test_the_limit_counts_bytes(character, size):
    longest = character * (MAX_TEXT_BYTES // size)
    assert check_text(longest) is longest
    with pytest.raises(VeilbenchError, match="Row 7 is over the limit of 1 MB"):
        check_text(longest + character, "Row 7")


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("fool", r"pass \[text\]"),
        (None, "must be a list"),
        (["a", float("nan")], r"texts\[1\] is float"),
        (["a", "b", "c" * (MAX_TEXT_BYTES + 1)], r"texts\[2\] is over"),
    ],
)
def test_a_bad_batch_is_refused_with_the_position(texts, message):
    with pytest.raises(VeilbenchError, match=message):
        check_texts(texts)


def test_a_generator_becomes_a_list():
    assert check_texts(iter(["a", ""])) == ["a", ""]
