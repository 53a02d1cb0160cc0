import re
import unicodedata

import pytest

from veilbench import Recipe, obfuscate, obfuscate_batch
from veilbench.obfuscation.english.abbreviations import ABBREVIATIONS


def variants(text, recipe, **options):
    results = obfuscate_batch([text] * 400, recipe, keys=range(400), **options)
    return [result.text for result in results]


@pytest.mark.parametrize(
    ("word", "recipe", "expected"),
    [
        ("fool", "en/phonetic", {"phool", "ful", "phul"}),
        ("Fool", "en/phonetic", {"Phool", "Ful", "Phul"}),
        ("FOOL", "en/phonetic", {"PHOOL", "FUL", "PHUL"}),
        ("trash", "en/phonetic", {"trahsh"}),
        ("oaf", "en/spacing", {"o af", "oa f", "o a f"}),
        ("oaf", "en/masking", {"o*f", "o#f"}),
        ("jerk", "en/substitution", {"j3rk"}),
        ("stupid", "en/dropped_vowels", {"stpd"}),
        ("jerk", "en/swapped_letters", {"jrek"}),
    ],
)
def test_all_that_a_word_can_become(word, recipe, expected):
    assert set(variants(word, recipe)) == expected


@pytest.mark.parametrize(
    ("recipe", "undo"),
    [
        ("en/spacing", lambda text: text.replace(" ", "")),
        ("en/elongation", lambda text: re.sub(r"(.)\1{1,3}", r"\1", text)),
        ("en/zero_width", lambda text: "".join(filter(str.isprintable, text))),
        ("en/font", lambda text: unicodedata.normalize("NFKC", text)),
        ("en/mixed_case", str.capitalize),
    ],
)
def test_the_letters_survive(recipe, undo):
    found = variants("Clown", recipe)
    assert "Clown" not in found
    assert set(map(undo, found)) == {"Clown"}


def test_masking_hides_one_interior_stretch():
    for text in variants("imbecile", "en/masking"):
        assert re.fullmatch(r"i[a-z]*(\*+|#+)[a-z]*e", text)
        assert len(text) == 8


def test_substitution_takes_six_letters_in_ten():
    assert 0.57 < obfuscate("o" * 5000, "en/substitution").text.count("0") / 5000 < 0.63


def test_composite_chains_two_or_three_different_techniques():
    chains = {edit.rules for edit in obfuscate("stupid " * 300, "en/composite").edits}
    assert (
        {len(set(chain[1:])) for chain in chains} == {len(chain) - 1 for chain in chains} == {2, 3}
    )


def test_a_first_word_is_still_disguised_without_becoming_a_formula():
    assert set(variants("an", "en/substitution", rate=1)) == {"4n"}
    assert "an @n" in variants("an an", "en/substitution", rate=0.5)


@pytest.mark.parametrize("text", ["don't go , fool", "bad\n\tidea", "ok 👩‍🚒"])
def test_nothing_between_words_moves(text):
    assert re.sub("[a-z]", "", obfuscate(text, "en/elongation", rate=1).text) == re.sub(
        "[a-z]", "", text
    )


def test_there_are_over_eighty_abbreviations_in_four_kinds():
    assert len(ABBREVIATIONS) == 4
    assert len({phrase for kind in ABBREVIATIONS.values() for phrase in kind}) > 80


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("Oh my god, THANK YOU people", [], "Omg, TY ppl"),
        ("i don’t know", [], "idk"),
        ("thank, you", [], "thank, u"),
        ("you'll see #people to-do", [], "you'll see #people to-do"),
        ("oh my god you", ["god"], "oh my gd u"),
    ],
)
def test_abbreviations_are_longest_first_keep_case_and_spare_targets(text, words, expected):
    always = Recipe("always", {"dropped_vowels": 1}, abbreviations=1)
    assert obfuscate(text, always, words=words).text == expected


def test_realistic_adds_a_quarter_of_the_abbreviations_to_mixed():
    text = "people fool " * 1000
    edits = obfuscate(text, "en/realistic").edits
    disguised = tuple(edit for edit in edits if edit.rules != ("abbreviation",))
    assert disguised == obfuscate(text, "en/mixed").edits
    assert 210 < len(edits) - len(disguised) < 290


def test_no_step_of_a_composite_repeats_or_hides_a_space():
    for key in range(300):
        (edit,) = obfuscate("trash", "en/composite", key=key).edits
        assert "  " not in edit.text
        assert (" " in edit.text) == ("spacing" in edit.rules)


def test_a_silent_e_stays_silent():
    respelled = {obfuscate("hate", "en/phonetic", key=key).text for key in range(30)}
    assert respelled == {"hayte", "haite"}
