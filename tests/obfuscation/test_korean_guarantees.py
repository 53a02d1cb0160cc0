"""What holds for every Korean rule and level, whatever is drawn."""

import os
import random
import re
import subprocess
import sys
from unicodedata import normalize

import pytest

from veilbench import obfuscate
from veilbench.builders.sources import read_rows
from veilbench.obfuscation.korean import lexicon, tables
from veilbench.obfuscation.korean.combine import obfuscate_pair, obfuscate_pair_with_rule
from veilbench.obfuscation.korean.pronunciation import IRREGULAR, pronounce
from veilbench.obfuscation.korean.rewriters import REWRITERS
from veilbench.obfuscation.korean.rules import RULES
from veilbench.obfuscation.korean.shapes import rotate
from veilbench.text.hangul import LETTERS_OF, SYLLABLES
from veilbench.text.randomness import keyed_draws

EXAMPLES = " ".join(rule.example for rule in RULES)
RECIPES = ["ko/hard", *(f"ko/{rule.name}" for rule in RULES)]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_a_rule_changes_its_example_and_takes_its_share_of_words(rule):
    edit, *_ = obfuscate(rule.example, f"ko/{rule.name}").edits
    assert edit.rules == (rule.name,)
    word = rule.example[edit.start : edit.end].strip()
    assert len(obfuscate(f"{word} " * 20, f"ko/{rule.name}").edits) == 20 * rule.rate


@pytest.mark.parametrize("recipe", RECIPES)
def test_decomposed_text_is_treated_like_composed(recipe):
    decomposed = obfuscate(normalize("NFD", EXAMPLES), recipe).text
    assert normalize("NFC", decomposed) == obfuscate(EXAMPLES, recipe).text != EXAMPLES


@pytest.mark.parametrize("recipe", RECIPES)
def test_only_syllables_outside_addresses_change(recipe):
    kept = [
        "ㅋㅋ",
        "👩‍🚒",
        "\n\t",
        "123",
        "@바보",
        "https://a.kr/바보",
        "example.com/바보",
        "<user>",
    ]
    result = obfuscate(" 한국인 최악이네 ".join(kept), recipe, rate=1)
    assert re.search(".*".join(map(re.escape, kept)), result.text)


@pytest.mark.parametrize("number", REWRITERS)
def test_one_very_long_word(number):
    skips, rewrite = REWRITERS[number]
    word = (EXAMPLES.replace(" ", "") * 200)[:20_000]
    assert skips(word) == (number == 14)
    assert number == 14 or rewrite(word, keyed_draws(0, "test", "")) != word


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_no_rule_undoes_one_that_it_may_follow(rule):
    draw = keyed_draws(0, "test", rule.name)
    later = REWRITERS[rule.number]
    for earlier in (REWRITERS[number] for number in rule.follows):
        for word in [*EXAMPLES.split(), "가져", "희망", "계단", "그개게", "잊고"]:
            if not earlier.skips(word) and not later.skips(changed := earlier.rewrite(word, draw)):
                assert later.rewrite(changed, draw) not in (word, changed)


def test_pronouncing_never_hides_rule_1_on_a_side_of_a_pair():
    pairs = (obfuscate_pair("잊고", "같이", count=2, seed=seed, key="k") for seed in range(2000))
    # Not 읻꼬, which rule 4 gives alone.
    assert {pair.neutral.text for pair in pairs if pair.rules == (1, 4)} == {"읻코"}


def test_the_seed_alone_decides_the_result():
    state = random.getstate()
    here = obfuscate(EXAMPLES, "ko/hard", seed=3).text
    assert random.getstate() == state
    assert here != obfuscate(EXAMPLES, "ko/hard", seed=4).text
    code = (
        f"import veilbench; print(ascii(veilbench.obfuscate({EXAMPLES!a}, 'ko/hard', seed=3)[0]))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    there = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert there.strip() == ascii(here)


def test_turning_twice_restores_every_syllable():
    assert rotate(rotate(SYLLABLES)) == SYLLABLES != rotate(SYLLABLES)


def test_a_glyph_stands_for_one_letter():
    glyphs = [glyph for each in tables.LETTER_GLYPHS.values() for glyph in each]
    assert len(set(glyphs)) == len(glyphs)


def test_pronouncing_never_breaks_or_adds_a_syllable():
    for word in (SYLLABLES, *IRREGULAR):
        said = pronounce(word)
        assert len(said) == len(word)
        assert set(said) <= LETTERS_OF.keys()


def test_renderings_replace_the_lexicon_and_cannot_start_a_formula():
    renderings = {14: {"친구": ["=1+1", "친구", "", "버디"]}}
    options = {"seed": 0, "key": "k", "renderings": renderings}
    pair = obfuscate_pair_with_rule("친구", "친구 돈", 14, **options)
    assert (pair.neutral.text, pair.toxic.text) == ("버디", "버디 돈")
    assert obfuscate_pair_with_rule("친구", "돈", 14, **options) is None


def test_the_lexicon_holds_only_words_of_the_training_split(real_sources):
    rows = read_rows(real_sources / "kotox/easy_train.csv")
    text = " ".join(f"{row['neutral']} {row['toxic']}" for row in rows)
    assert [word for word in (*lexicon.NOUNS, *lexicon.FIXED_WORDS) if word not in text] == []
    assert all(any(form in text for form, _ in lexicon.conjugate(each)) for each in lexicon.VERBS)


def test_the_shortest_real_pairs_meet_no_dead_end(real_sources):
    rows = read_rows(real_sources / "kotox/easy_train.csv")
    for row in sorted(rows, key=lambda row: len(row["neutral"]))[:20]:
        for seed in range(30):
            pair = obfuscate_pair(row["neutral"], row["toxic"], count=4, seed=seed, key="k")
            assert len(set(pair.rules)) == 4
