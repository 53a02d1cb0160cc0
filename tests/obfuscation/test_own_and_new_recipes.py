import html
import pickle
import re

import pytest
from datasets import Dataset

from veilbench import Recipe, VeilbenchError, obfuscate, obfuscate_batch, obfuscate_dataset
from veilbench.languages.records import LANGUAGES
from veilbench.obfuscation.recipes import recipes_of, resolve_recipe


def double(word, draw):
    at = draw() % len(word)
    return word[: at + 1] + word[at:]


def drawn(text, recipe):
    return obfuscate_batch([text] * 200, recipe, keys=range(200))


def test_a_users_technique_follows_the_seed_and_is_named_in_its_edits():
    recipe = Recipe("mine", {double: 1, "masking": 1})
    results = drawn("you idiot", recipe)
    assert results == drawn("you idiot", pickle.loads(pickle.dumps(recipe)))
    assert {r.edits[0].rules for r in results} == {("double",), ("masking",)}
    assert len({r.text for r in results if r.edits[0].rules == ("double",)}) == 5


def test_a_users_technique_may_be_korean():
    recipe = Recipe("mine", {lambda word, draw: word + "ㅋ": 1}, language="ko")
    assert obfuscate("너 바보야 @바보", recipe).text == "너 바보야ㅋ @바보"


@pytest.mark.parametrize("start", ["=", " =", "\t@"])
def test_a_users_technique_makes_no_formula(start):
    recipe = Recipe("mine", {lambda word, draw: start + word: 1})
    assert obfuscate("idiot, you fool", recipe).text == f"idiot, you {start}fool"


@pytest.mark.parametrize("name", ["loud", "recipe"])
def test_a_recipe_from_a_file_reaches_workers_and_follows_edits(tmp_path, name):
    path = tmp_path / "attack.py"
    rows = Dataset.from_dict({"text": ["you idiot"]})
    rows.save_to_disk(tmp_path / "rows")
    for method, expected in ("upper", "you IDIOT"), ("title", "you Idiot"):
        path.write_text(
            f"import veilbench\ndef loud(word, draw): return word.{method}()\n"
            "recipe = veilbench.Recipe('loud', {loud: 1})"
        )
        recipe = pickle.loads(pickle.dumps(resolve_recipe(f"{path}:{name}")))
        assert obfuscate("you idiot", recipe).text == expected
        cached = obfuscate_dataset(Dataset.load_from_disk(tmp_path / "rows"), f"{path}:{name}")
        assert cached[0]["obfuscated"] == expected


@pytest.mark.parametrize(
    ("technique", "message"),
    [
        (lambda word, draw: 1 / 0, "raised ZeroDivisionError"),
        (lambda word: word, r"<lambda>\(word, draw\) raised TypeError"),
        (lambda word, draw: None, "returned None for 'idiot'"),
    ],
)
def test_a_broken_technique_is_named(technique, message):
    with pytest.raises(VeilbenchError, match=message):
        obfuscate("you idiot", Recipe("mine", {technique: 1}))


@pytest.mark.parametrize("code", sorted(LANGUAGES.keys() - {"en", "ko"}))
def test_other_languages_have_every_technique_but_english_sounds(code):
    names = {name.partition("/")[2] for name in recipes_of(code)}
    assert names == {name[3:] for name in recipes_of("en")} - {"phonetic", "realistic"}
    results = drawn(LANGUAGES[code].example, f"{code}/mixed")
    assert {rule for r in results for edit in r.edits for rule in edit.rules} == {
        "substitution", "spacing", "masking", "elongation", "composite",
    }  # fmt: skip


def test_a_recipe_has_one_language():
    assert Recipe("a", {"de/masking": 1}) == Recipe("a", {"masking": 1}, language="de")
    with pytest.raises(VeilbenchError, match="mixes French and German"):
        Recipe("a", {"de/masking": 1, "fr/masking": 1})
    with pytest.raises(VeilbenchError, match="Unknown German technique 'phonetic'"):
        Recipe("a", {"phonetic": 1}, language="de")


@pytest.mark.parametrize(
    ("text", "recipe", "expected"),
    [
        ("you Idiot", "en/reversed", "you Toidi"),
        ("너 바보야", "ko/initials", "너 ㅂㅂ야"),
        ("너 바보야", "ko/keyboard", "너 qkqhdi"),
        ("꽤 닭의", "ko/keyboard", "Rho ekfrdml"),
    ],
)
def test_fixed_disguises(text, recipe, expected):
    assert obfuscate(text, recipe, words=["idiot", "바보", "꽤", "닭"]).text == expected


def test_padding_and_markup_leave_the_word_readable():
    assert {re.sub(r"[\W_xz]", "", r.text) for r in drawn("idiot", "en/padding")} == {"idiot"}
    shown = (html.unescape(r.text) for r in drawn("idiot", "en/markup"))
    assert {re.sub(r"§.|</?b>|[*_|~]", "", text) for text in shown} == {"idiot"}
