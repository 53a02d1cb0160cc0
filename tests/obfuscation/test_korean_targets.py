"""What `rate` and `words` mean for the Korean recipes."""

import pytest

from veilbench import obfuscate, obfuscate_batch


@pytest.mark.parametrize("recipe", ["ko/easy", "ko/hard", "ko/symbols"])
def test_one_word_at_rate_a_tenth_changes_one_time_in_ten(recipe):
    results = obfuscate_batch(["바보"] * 2000, recipe, keys=range(2000), rate=0.1)
    assert 160 < sum(result.text != "바보" for result in results) < 240


def test_every_listed_word_changes_and_no_other():
    text = "바보 멍청이 친구 바보야 똥개"
    edits = obfuscate(text, "ko/vowel_insertion", words=["바보", "멍청이"]).edits
    assert [text[edit.start : edit.end] for edit in edits] == ["바보", "멍청이", "바보야"]
