"""The 17 rules, with a case for each fault that they must not have."""

import re

import jamo
import pytest
from hypothesis import given
from hypothesis import strategies as st

from veilbench import VeilbenchError, obfuscate, obfuscate_batch
from veilbench.builders.sources import read_rows
from veilbench.obfuscation.korean import lexicon, tables
from veilbench.obfuscation.korean.combine import obfuscate_pair
from veilbench.obfuscation.korean.pronunciation import pronounce
from veilbench.obfuscation.korean.rewriters import REWRITERS
from veilbench.obfuscation.korean.rules import RULES
from veilbench.text.hangul import LETTERS_OF, SYLLABLES, split_at_runs
from veilbench.text.randomness import keyed_draws

words = st.text(
    st.sampled_from(SYLLABLES) | st.sampled_from("가나이아은고다"), min_size=1, max_size=7
)


def variants(text, rule):
    results = obfuscate_batch([text] * 200, f"ko/{rule}", keys=range(200), rate=1)
    return {result.text for result in results}


def test_letters_agree_with_an_independent_library():
    assert all("".join(LETTERS_OF[each]) == jamo.j2hcj(jamo.h2j(each)) for each in SYLLABLES)


@pytest.mark.parametrize(
    ("rule", "text", "expected"),
    [
        ("initial_replacement", "웃겨ㅋㅋ ㅠㅠ", "웃껴ㅋㅋ ㅠㅠ|웃켜ㅋㅋ ㅠㅠ"),
        ("vowel_replacement", "내게", "네개"),
        ("final_replacement", "감", "갊"),
        ("initial_insertion", "한국인", "한국긴"),
        ("vowel_insertion", "고기", "교귀"),
        ("final_insertion", "바깥", "박깥"),
        ("liaison", "할아버지", "하라버지"),
        ("liaison", "먹었어", "머겄어"),
        ("liaison", "바보", "밥오"),
        ("liaison", "남자", "남자"),
        ("liaison", "강아지", "강앚이"),
        ("liaison", "넋이", "넉씨"),
        ("lookalike", "귀엽", "커엽"),
        ("lookalike", "멍댕", "댕멍"),
        ("rotation", "눈물", "롬곡"),
        ("rotation", "논문", "곰국"),
        ("hanja", "안", "安"),
        ("anagram", "먹자. 123원 abcd", "먹자. 123원 abcd"),
        ("anagram", "오랜만에!", "오만랜에!"),
        ("semantic", "돈을", "머니를|오카네를"),
        ("semantic", "좋아요", "나이스해요|굿해요"),
        ("semantic", "친구랑", "프렌드랑|토모다치랑"),
    ],
)
def test_all_that_a_text_can_become(rule, text, expected):
    assert variants(text, rule) == set(expected.split("|"))


PRONUNCIATIONS = """
한국인:한구긴 같이:가치 국물:궁물 신라:실라 좋다:조타 좋아:조아 않고:안코 닭:닥 값을:갑쓸
앉다:안따 읽고:일꼬 입학:이팍 굳이:구지 닫히다:다치다 독립:동닙 종로:종노 학교:학꾜
희망:히망 가져:가저 꽃잎:꼰닙 맛없다:마덥따 많이:마니 놓는:논는 전화:전화 이용:이용
의무라:의무라 닭고기:닥꼬기 옮기다:옴기다 할게:할께
"""


@pytest.mark.parametrize("case", PRONUNCIATIONS.split())
def test_standard_pronunciation(case):
    spelling, said = case.split(":")
    assert pronounce(spelling) == said


def test_cross_script_keeps_each_letter_once_and_reaches_the_initial():
    found = variants("강", "cross_script")
    assert {"7ㅏㅇ", "ㄱトㅇ", "ㄱㅏO"} <= found
    assert {len(text) for text in found} == {3}


def test_latin_always_adds_a_latin_letter():
    found = variants("게시판", "latin")
    assert "gㅔ시판" in found
    assert all(re.search("[A-Za-z]", text) for text in found)


def test_spaces_shift():
    found = variants("화장실 별로", "spacing")
    assert "화장 실별 로" in found
    assert {text.replace(" ", "") for text in found} == {"화장실별로"}


@pytest.mark.parametrize("number", REWRITERS)
@given(word=words)
def test_a_word_that_a_rule_takes_is_changed(number, word):
    skips, rewrite = REWRITERS[number]
    assert skips(word) or rewrite(word, keyed_draws(0, "test", word)) != word


@pytest.mark.parametrize(
    "name", ["lookalikes", "letter_glyphs", "hanja", "nouns", "verbs", "fixed_words"]
)
def test_a_table_lists_each_key_once_and_never_as_its_own_replacement(name):
    rows = tables.read_rows(name)
    assert len({key for key, *_ in rows}) == len(rows)
    assert all(alternatives and key not in alternatives for key, *alternatives in rows)


def test_the_lexicon_has_over_600_stems():
    assert len(lexicon.NOUNS) + len(lexicon.VERBS) + len(lexicon.FIXED_WORDS) > 600


@given(st.lists(words, min_size=2, max_size=5), st.integers(2, 4))
def test_a_pair_gets_the_same_distinct_rules_on_both_sides(toxic, count):
    pair = obfuscate_pair(
        "좋은 사람", " ".join([*toxic, "바보"]), count=count, seed=0, key=toxic[0]
    )
    assert len(set(pair.rules)) == count
    assert all(RULES[number - 1].kind != "sentence" for number in pair.rules[:-1])
    for side in (pair.neutral, pair.toxic):
        shown = {name for edit in side.edits for name in edit.rules}
        assert shown == {RULES[number - 1].name for number in pair.rules}


def test_a_dead_end_is_an_error_for_a_pair_and_fewer_rules_for_a_text():
    with pytest.raises(VeilbenchError, match="too little Korean"):
        obfuscate_pair("ㅋㅋ", "바보", count=2, seed=0, key="k")
    assert 1 <= len(obfuscate("흥", "ko/hard").edits[0].rules) <= 4


@pytest.mark.parametrize(("number", "share"), [(9, 0.44), (10, 0.80), (11, 0.42), (13, 0.46)])
def test_the_tables_reach_as_many_words_as_the_authors(real_sources, number, share):
    rows = read_rows(real_sources / "kotox/easy_train.csv")
    tokens = [token for row in rows for token in f"{row['neutral']} {row['toxic']}".split()]
    skips = REWRITERS[number].skips
    reached = sum(not all(map(skips, split_at_runs(token)[1::2])) for token in tokens)
    assert reached / len(tokens) >= share
