import csv
import os
import pickle
import subprocess
import sys
from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veilbench import Restorer, apply_edits, obfuscate_batch, restore, restore_batch
from veilbench.errors import VeilbenchError
from veilbench.eval.text_metrics import chrf
from veilbench.languages.records import language
from veilbench.obfuscation.korean.rules import RULES
from veilbench.restoration.korean.abuse import ABUSIVE_WORDS
from veilbench.restoration.korean.keyboard import typed_words
from veilbench.restoration.korean.search import Search
from veilbench.restoration.korean.statistics import FOLDER
from veilbench.text.hangul import SYLLABLES, keystrokes

CASES = Path(__file__).with_name("korean_cases")
KNOWN_FAILURES = (CASES / "known_failures.txt").read_text("utf-8").splitlines()


def read_cases(name):
    """Each text and what it should become. A known failure that passes must leave its file."""
    with (CASES / name).open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            text = row["text"].encode("raw_unicode_escape").decode("raw_unicode_escape")
            marks = [pytest.mark.xfail(strict=True)] * (row["text"] in KNOWN_FAILURES)
            yield pytest.param(text, row.get("restored", text), id=row["kind"], marks=marks)


DISGUISED = list(read_cases("disguised.tsv"))
CLEAN = [
    "",
    " \n",
    "½ - 7",
    "wait 55s",
    "привет, мир",
    "今日はいい天気ですね",
    "我们下午去中山公园",
    "웃겨ㅋㅋ",
    "아 진짜 너무 슬프다ㅠㅠㅠ ㅋㅋㅋㅠㅠ",
    "오늘 날씨가 좋아서 공원에 갔어요.",
    "2박3일 동안 제1회 대회에서 3위를 했다",
    "가격은 1,500원이고 01월 3일 오후1시에 만나요",
    "새 iPhone을 샀는데 app이 자꾸 꺼져요",
    "오늘 meeting 끝나고 lunch 먹자",
    "사랑해요 ♥ 좋은 하루 보내세요 👩‍🚒",
    "美 대통령이 故 김 씨를 추모했다",
    "일본어로 ユーザー는 사용자라는 뜻이고 café는 카페야",
    "사과,배,감",
    "초.중.고 학생",
    "한 번 더 해 봐",
    "코로나19로 시즌2에서 하차",
    "'바보'라고 했다",
    "정말 사랑👍해요",
    "입니다^^진심으로",
    "ㅋㅋ ㅠㅠ",
    "★공지★ 필독",
    "文대통령 訪美",
    '```\nx = "쥔쨔 뱌뾰"\n```',
    "첫째 줄입니다\r\n\t둘째 줄입니다  ",
]
KEPT = [
    "https://example.com/쥔쨔?q=뱌뵤",
    "@쥔쨔뱌뵤",
    "@some_one",
    "#쥔쨔뱌뵤",
    "name@example.org",
    "<user>",
    "`a_1 = b`",
    "`바.보`",
    "12,345",
    "Netflix",
    "love",
    "привет",
    "👩‍🚒",
    "❤️",
    "\ufffc",
]
SENTENCES = [
    "오늘은 정말 기분이 좋아서 친구랑 같이 밥을 먹었어",
    "그 사람은 항상 바보 같은 소리만 하더라",
    "내가 생각하기에는 이번 영화가 제일 재미없었어",
    "너는 왜 그렇게 멍청한 짓을 계속 하는 거야",
    "요즘 날씨가 너무 추워서 밖에 나가기 싫어요",
    "사람들이 많아서 한 시간이나 기다렸는데 맛이 없네",
]


@pytest.mark.parametrize(("disguised", "clean"), DISGUISED)
def test_a_disguise_is_undone(disguised, clean):
    text, edits = restore(disguised, "ko")
    assert text == clean == apply_edits(disguised, edits)


@pytest.mark.parametrize(("text", "same"), list(read_cases("honest.tsv")))
def test_honest_text_that_looks_disguised_stays(text, same):
    assert restore(text, "ko") == (same, ())


@pytest.mark.parametrize("text", CLEAN)
def test_clean_text_stays(text):
    assert restore(text, "ko") == (text, ())
    decomposed = normalize("NFD", text)
    assert restore(decomposed, "ko") == (decomposed, ())


@pytest.mark.parametrize("kept", KEPT)
def test_what_is_not_korean_prose_stays_inside_a_disguised_sentence(kept):
    restored = restore(f"눠 쥔쨔 {kept} 뱌뾰 걑은 쇼뤼 햐쥐 먀", "ko")
    assert restored.text == f"너 진짜 {kept} 바보 같은 소리 하지 마"


def test_decomposed_text_is_treated_like_composed_text():
    for text, _ in (case.values for case in DISGUISED):
        result = restore(normalize("NFD", text), "ko")
        assert normalize("NFC", result.text) == restore(text, "ko").text


def test_each_line_is_judged_alone_and_the_layout_stays():
    disguised, clean = DISGUISED[0].values
    text = "  {}\t\r\n\n오늘 날씨가 좋네요.\n{} "
    assert restore(text.format(disguised, disguised), "ko").text == text.format(clean, clean)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_most_of_the_damage_of_each_rule_is_undone(rule):
    disguised = [result.text for result in obfuscate_batch(SENTENCES, f"ko/{rule.name}")]
    restored = [result.text for result in restore_batch(disguised, "ko")]
    # Plain chrF would not see the spaces.
    before, after, clean = (
        [text.replace(" ", "_") for text in texts] for texts in (disguised, restored, SENTENCES)
    )
    assert 100 - chrf(after, clean) < (100 - chrf(before, clean)) * 0.55


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(
            [*"쥔쨔뱌보가아ㅂㅏㅇㅋ下♥「1.g =@#\n\u200b\ufffc\u1107\u1161\u11ab", "www.a.kr/"]
        )
        | st.characters(),
        max_size=30,
    ).map("".join)
)
def test_edits_replay_on_any_text(text):
    restored, edits = restore(text, "ko")
    assert apply_edits(text, edits) == restored
    assert restored.count("\n") == text.count("\n")
    assert restore(restored, "ko").edits == ()


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text(st.sampled_from(SYLLABLES) | st.sampled_from("머거써바블조하"), max_size=20))
def test_syllables_that_no_one_writes_still_get_a_reading(text):
    assert bool(restore(text, "ko").text) == bool(text)


def test_dropping_a_symbol_never_uncovers_a_formula():
    assert not restore("★ ♡ =쥔쨔 ✧ 「뱌보야」 ≥ㅂ≤", "ko").text.lstrip().startswith("=")


@pytest.mark.parametrize("unit", ["쥔쨔뱌뾰", "ㅂㅏ", "바보.", "a뱌", "뱌 ", "\u1107\u1163"])
def test_the_work_on_a_long_line_keeps_to_a_budget(unit, monkeypatch):
    searches = []
    best = Search.best

    def recording(search, text, arcs):
        found = best(search, text, arcs)
        searches.append((len(text), search.steps))
        return found

    monkeypatch.setattr(Search, "best", recording)
    text = unit * (1200 // len(unit))
    restored, edits = restore(text, "ko")
    assert apply_edits(text, edits) == restored
    assert searches
    assert all(length <= 200 and steps <= 150 + 10 * length for length, steps in searches)


@pytest.mark.parametrize("recipe", ["ko/easy", "ko/hard", "ko/keyboard", "ko/initials"])
def test_restoring_twice_equals_restoring_once(recipe):
    disguised = obfuscate_batch(SENTENCES * 4, recipe, keys=range(24))
    once = [result.text for result in restore_batch([each.text for each in disguised], "ko")]
    assert [result.text for result in restore_batch(once, "ko")] == once


def test_each_edit_has_its_rules_and_a_confidence():
    result = restore("ㅁㅊ놈 이 ㅆ레기야 Tmfprl", "ko")
    rules = [edit.rules for edit in result.edits]
    assert rules == [("ko/initials",), ("ko/dropped_vowel",), ("ko/keyboard",)]
    assert all(0.5 < confidence <= 1 for confidence in result.confidences)


def test_min_confidence_and_keep_hold_edits_back():
    text = "방읶 넒묶 떠럽꼬 냄쌔갸 냐셔 쨤을 묫 쨨여요"
    confidences = restore(text, "ko").confidences
    surest = restore(text, Restorer("ko", min_confidence=max(confidences)))
    assert 0 < len(surest.edits) < len(confidences)
    assert "냄쌔갸 나서" in restore(text, Restorer("ko", keep=["냄쌔갸"])).text


@pytest.mark.parametrize("disguise", ["ㅈㄹㅂ", "조1랄봇", "쪼랄봇", "whfkfqht", "ㅈ랄봇"])
def test_a_communitys_own_word_is_restored_to(disguise):
    text = f"저 {disguise} 또 왔네"
    restorer = pickle.loads(pickle.dumps(Restorer("ko", words=["조랄봇"])))
    assert restore(text, restorer).text == "저 조랄봇 또 왔네"


def test_a_communitys_own_word_is_not_respelled():
    assert restore("눠 쥔쨔 뱌뾰 걑은", Restorer("ko", words=["뱌뾰"])).text == "너 진짜 뱌뾰 같은"


def test_a_folder_without_a_fit_is_refused(tmp_path):
    with pytest.raises(VeilbenchError, match="veilbench fit ko"):
        restore("바보", Restorer("ko", folder=tmp_path))


@given(st.text(st.sampled_from(SYLLABLES), min_size=1, max_size=5))
def test_the_keyboard_layout_is_read_back(word):
    keys = keystrokes(word)
    assert list(typed_words(keys)) == [(0, len(keys), word)]


def test_the_words_that_recipes_disguise_are_listed():
    assert set(language("ko").sensitive_words) <= set(ABUSIVE_WORDS)


def test_the_result_does_not_depend_on_the_hash_seed():
    texts = [result.text for result in obfuscate_batch(SENTENCES, "ko/hard")]
    program = "import sys, veilbench; print(ascii(veilbench.restore_batch(sys.argv[1:], 'ko')))"
    other = subprocess.check_output(
        [sys.executable, "-c", program, *texts],
        env={**os.environ, "PYTHONHASHSEED": "7"},
        text=True,
    )
    assert other.strip() == ascii(restore_batch(texts, "ko"))


def test_the_statistics_are_small_and_carry_their_notice():
    assert sum(file.stat().st_size for file in FOLDER.iterdir()) < 8_000_000
    assert "CC BY-SA 4.0" in (FOLDER / "NOTICE.md").read_text("utf-8")
