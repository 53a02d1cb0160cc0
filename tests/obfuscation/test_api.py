"""What holds for every recipe."""

import gc
import os
import pickle
import random
import re
import subprocess
import sys
import unicodedata

import pytest
from datasets import Dataset, DatasetDict
from datasets.fingerprint import Hasher
from hypothesis import given, settings
from hypothesis import strategies as st

from veilbench import (
    Recipe,
    VeilbenchError,
    apply_edits,
    obfuscate,
    obfuscate_batch,
    obfuscate_dataset,
)
from veilbench.cli.main import main
from veilbench.obfuscation.examples import example_of
from veilbench.obfuscation.recipes import RECIPES
from veilbench.text.edits import becomes_formula

# The other languages in Latin script differ from English only in their chain and their targets.
each_recipe = pytest.mark.parametrize(
    "recipe", [name for name in RECIPES if name.startswith(("en/", "ko/")) or "/mixed" in name[-6:]]
)
PIECES = "a ass you idiot Fool's CLOWN café 4th <user> @ = , . 7"
PIECES += " 바보 멍청이 한국인 눈물 좋아요 ㅋㅋ 👩‍🚒"
texts = st.lists(st.sampled_from([*PIECES.split(), " ", " ", "\n\t"]) | st.text(max_size=3)).map(
    "".join
)


@each_recipe
@settings(max_examples=15)
@given(text=texts, seed=st.integers(0, 9), rate=st.sampled_from([None, 0.5, 1]))
def test_edits_replay_and_each_one_changes_something(recipe, text, seed, rate):
    result = obfuscate(text, recipe, seed=seed, rate=rate)
    assert apply_edits(text, result.edits) == result.text
    assert all(text[edit.start : edit.end] != edit.text and edit.rules for edit in result.edits)
    assert not becomes_formula(text, result.text)


@each_recipe
def test_its_example_shows_a_change(recipe):
    original, disguised = example_of(recipe)
    assert original != disguised


@each_recipe
def test_what_is_no_word_stays(recipe):
    for text in (
        "",
        "½ - 7",
        "ㅋㅋ 👩‍🚒",
        "<user> <url> @some_fool @바보",
        "https://example.com/바보",
    ):
        assert obfuscate(text, recipe, rate=1) == (text, ())
    assert obfuscate("silly fool 바보야", recipe, rate=0).edits == ()


@each_recipe
def test_decomposed_text_is_treated_like_composed(recipe):
    text = "naïve fool, 그 친구는 정말 한심한 바보 같아"
    composed = obfuscate(text, recipe, rate=1).text
    decomposed = obfuscate(unicodedata.normalize("NFD", text), recipe, rate=1).text
    assert unicodedata.normalize("NFC", decomposed) == unicodedata.normalize("NFC", composed)


@each_recipe
def test_one_very_long_word_is_handled(recipe):
    word = ("한국인바보" if recipe.startswith("ko/") else "fool") * 5000
    result = obfuscate(word, recipe, rate=1)
    assert apply_edits(word, result.edits) == result.text


def test_a_row_does_not_depend_on_its_batch_or_on_global_randomness():
    state = random.getstate()
    alone = obfuscate("you clown", "en/mixed")
    assert obfuscate_batch(["a jerk", "you clown"], "en/mixed")[1] == alone
    assert obfuscate_batch(iter(["you clown", "a jerk"]), "en/mixed")[0] == alone
    assert random.getstate() == state


def test_hash_seeds_change_no_byte_and_english_loads_no_korean_table():
    script = """
import pickle, sys
from veilbench import obfuscate
from veilbench.obfuscation.recipes import RECIPES
for name, recipe in RECIPES.items():
    if recipe.language == "en":
        print(ascii(obfuscate("see you, total loser", name, words={"total", "loser"})))
        print(pickle.dumps(recipe))
assert "veilbench.obfuscation.korean.combine" not in sys.modules
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": hash_seed}
        )
        for hash_seed in "12"
    )
    assert first == second != b""


@pytest.mark.parametrize("keys", [3, "ab", ["a"]])
def test_keys_must_match_the_texts(keys):
    with pytest.raises(VeilbenchError, match="a list of 2 keys"):
        obfuscate_batch(["a fool", "a jerk"], "en/mixed", keys=keys)


def test_a_batch_leaves_the_collector_on():
    obfuscate_batch(["a fool"], "en/mixed")
    assert gc.isenabled()


def test_a_recipes_fingerprint_survives_use_and_follows_its_content():
    recipe = Recipe("mine", {"masking": 1, "font": 2})
    before = Hasher.hash(recipe)
    obfuscate("a fool", recipe)
    assert Hasher.hash(recipe) == before == Hasher.hash(Recipe("mine", {"font": 2, "masking": 1}))
    assert Hasher.hash(Recipe("mine", {"masking": 2, "font": 2})) != before


def test_keys_and_seeds_give_independent_draws():
    by_key = obfuscate_batch(["total loser"] * 3, "en/composite", keys=[1, 2, 3])
    assert by_key[1] == obfuscate("total loser", "en/composite", key="2")
    assert len({result.text for result in by_key}) == 3
    assert len({obfuscate("total loser", "en/composite", seed=n).text for n in range(3)}) == 3


@pytest.mark.parametrize(("word", "recipe"), [("jerk", "en/mixed"), ("바보", "ko/vowel_insertion")])
def test_one_word_changes_as_often_as_the_rate_says(word, recipe):
    results = obfuscate_batch([word] * 2000, recipe, keys=range(2000), rate=0.1)
    assert 160 < sum(result.text != word for result in results) < 240


@pytest.mark.parametrize(
    ("text", "recipe", "words", "changed"),
    [
        ("you Idiot, that hurts", "en/spacing", None, ["Idiot"]),
        ("the weather is lovely", "en/spacing", None, ["weather", "lovely"]),
        ("you idiot, that Hurts", "en/spacing", ["hurts"], ["Hurts"]),
        ("a waste of space, of late", "en/masking", ["waste of space"], ["waste", "of", "space"]),
        ("the fool's #idiot", "en/masking", None, ["fool", "idiot"]),
        ("you idiot", "en/spacing", [], []),
        ("du bist so blöd heute", "de/spacing", None, ["blöd"]),
        ("das ist eine Überraschung", "de/masking", None, ["Überraschung"]),
        ("c'est l'idiot", "fr/substitution", None, ["idiot"]),
        ("너는 정말 바보야", "ko/initials", None, ["바보야"]),
        ("너는 정말 바보야", "ko/initial_replacement", ["바보"], ["바보야"]),
    ],
)
def test_targets(text, recipe, words, changed):
    assert [text[e.start : e.end] for e in obfuscate(text, recipe, words=words).edits] == changed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": None}, "not a string"),
        ({"text": "x" * 1_000_001}, "1 MB"),
        ({"recipe": "en/mixd"}, "Did you mean 'en/mixed'"),
        ({"rate": 30}, "from 0 to 1"),
        ({"rate": float("nan")}, "from 0 to 1"),
        ({"words": "idiot"}, "must be a list"),
        ({"words": [1]}, "not a string"),
        ({"seed": 1.5}, "whole number"),
    ],
)
def test_bad_arguments_are_explained(arguments, message):
    with pytest.raises(VeilbenchError, match=message):
        obfuscate(**{"text": "you idiot", "recipe": "en/mixed", **arguments})


def test_a_toml_recipe_follows_its_weights(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text("\ufeffrate = 1\n[techniques]\nspacing = 1\nmasking = 3\n", "utf-8")
    recipe = Recipe("mine", {"en/masking": 3, "spacing": 1}, rate=1)
    assert Recipe.from_toml(path) == pickle.loads(pickle.dumps(recipe))
    edits = obfuscate("word " * 1000, path).edits
    assert len(edits) == 1000
    assert 700 < sum(edit.rules == ("masking",) for edit in edits) < 800


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[techniques]\nmaskin = 1", "Did you mean 'masking'"),
        ("[techniques]\nmasking = -1", "0 or more"),
        ("[technique]\nmasking = 1", "Did you mean 'techniques'"),
        ("rate = 0.5", "needs `techniques`"),
        ('[techniques]\nmasking = 1\n"ko/hard" = 1', "mixes English and Korean"),
        ("masking: 1", "line 1"),
    ],
)
def test_a_bad_toml_recipe_is_explained(tmp_path, content, message):
    (tmp_path / "mine.toml").write_text(content)
    with pytest.raises(VeilbenchError, match=message):
        obfuscate("you idiot", tmp_path / "mine.toml")


def test_datasets_give_the_same_rows_in_workers_and_streamed():
    rows = ["...", None, "you clown", "what a jerk"]
    dataset = Dataset.from_dict({"text": rows})
    mapped = obfuscate_dataset(dataset, "en/mixed", batch_size=1, num_proc=2)
    expected = [text and obfuscate(text, "en/mixed").text for text in rows]
    assert list(mapped["obfuscated"]) == expected
    assert mapped[2]["obfuscated_edits"][0]["start"] == 4
    assert list(obfuscate_dataset(dataset.to_iterable_dataset(), "en/mixed")) == list(mapped)
    assert list(obfuscate_dataset(DatasetDict(test=dataset), "en/mixed")["test"]) == list(mapped)
    with pytest.raises(VeilbenchError, match="another output_column"):
        obfuscate_dataset(mapped, "en/mixed")


def test_the_command_lists_every_recipe(capsys):
    assert main(["recipes"]) == 0
    assert re.findall(r"^\S+", capsys.readouterr().out, re.M) == list(RECIPES)


def test_a_stream_of_unknown_features_and_class_labels_are_mapped():
    labelled = Dataset.from_dict({"text": ["...", "you clown"], "label": ["no", "yes"]})
    labelled = labelled.class_encode_column("label")
    mapped = obfuscate_dataset(labelled, "en/mixed")
    assert mapped.features["label"].names == ["no", "yes"]
    unknown = labelled.to_iterable_dataset().map(dict)
    assert list(obfuscate_dataset(unknown, "en/mixed", batch_size=1)) == list(mapped)
