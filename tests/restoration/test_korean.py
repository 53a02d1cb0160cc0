import os
import subprocess
import sys
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veilbench import apply_edits, obfuscate_batch, restore, restore_batch
from veilbench.eval.text_metrics import chrf
from veilbench.obfuscation.korean.rules import RULES
from veilbench.restoration.korean.search import Search
from veilbench.restoration.korean.statistics import FOLDER
from veilbench.text.hangul import SYLLABLES

DISGUISED = {
    "strong initials and glides": ("쥔쨔 뱌뾰 걑은 쇼뤼 햐쥐 먀", "진짜 바보 같은 소리 하지 마"),
    "a review hidden from translators": (
        "방읶 넒묶 떠럽꼬 냄쌔갸 냐셔 쨤을 묫 쨨여요",
        "방이 너무 더럽고 냄새가 나서 잠을 못 잤어요",
    ),
    "spelled by sound": ("그러케 마른 하지만 미들 쑤가 업써", "그렇게 말은 하지만 믿을 수가 없어"),
    "added finals": ("넌는 왜 글런 생각을 한냐", "너는 왜 그런 생각을 하냐"),
    "split letters": ("너 진짜 ㅂㅏ보 아니야?", "너 진짜 바보 아니야?"),
    "split finals": ("이 ㅁㅓㅇㅊㅓㅇㅇㅣ야", "이 멍청이야"),
    "a glyph for a vowel": ("이 ㅆ一레ㄱ1 같은 영화", "이 쓰레기 같은 영화"),
    "a digit": ("저 멍1청이 좀 봐", "저 멍청이 좀 봐"),
    "a digit that the comments often hold": ("이 쓰1레기 뭐냐", "이 쓰레기 뭐냐"),
    "dots": ("완전 쓰.레.기 같은 영화", "완전 쓰레기 같은 영화"),
    "a dot in a word alone": ("바.보", "바보"),
    "commas": ("쓰,레,기네", "쓰레기네"),
    "a symbol": ("멍★청★이", "멍청이"),
    "a run of digits": ("이 바123보야", "이 바보야"),
    "dots and spaces": ("멍. 청. 이", "멍청이"),
    "two syllables apart": ("너 바 보 같다", "너 바보 같다"),
    "wide spaces": ("쓰  레  기", "쓰레기"),
    "letters apart": ("ㅂ ㅏ ㅂ ㅗ", "바보"),
    "a final alone": ("머ㅇ처ㅇ이", "멍청이"),
    "a vowel and a final of two keys": ("ㄷㅗㅐ지 같아서 ㅅㅣㄹㅎ어", "돼지 같아서 싫어"),
    "a direction mark": ("바\u202d보", "바보"),
    "zero-width characters": ("이 바\u200b보\u200d야", "이 바보야"),
    "spelled out": ("완전 쓰 레 기 같은 영화", "완전 쓰레기 같은 영화"),
    "a drawn-out vowel": ("이 머어어엉청한 녀석", "이 멍청한 녀석"),
    "야민정음": ("강아지가 너무 커엽다", "강아지가 너무 귀엽다"),
    "circled and Chinese characters": (
        "㉯는 정말 바보 같多高 생각海",
        "나는 정말 바보 같다고 생각해",
    ),
    "Latin letters": ("너 jㅣㄴ짜 ba보 같a", "너 진짜 바보 같아"),
    "translations": ("마이 프렌드가 리얼리 나이스해", "내 친구가 정말 좋아"),
    "anagrams": (
        "그 사들람은 정말 멍한청 것 같아 어게떻 그러냐",
        "그 사람들은 정말 멍청한 것 같아 어떻게 그러냐",
    ),
    "symbols": ("★ 「너는」 ♡ 정。말 ≥ㅂ≤ 《바보야》 ✧", "너는 정말 바보야"),
    "no spaces": ("냬갸긔렇께먈했쟎아뱌뾰야", "내가 그렇게 말했잖아 바보야"),
}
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


@pytest.mark.parametrize(("disguised", "clean"), DISGUISED.values(), ids=DISGUISED)
def test_a_disguise_is_undone(disguised, clean):
    text, edits = restore(disguised, "ko")
    assert text == clean == apply_edits(disguised, edits)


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
    for disguised, clean in DISGUISED.values():
        assert restore(normalize("NFD", disguised), "ko").text == clean


def test_each_line_is_judged_alone_and_the_layout_stays():
    disguised, clean = DISGUISED["strong initials and glides"]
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
    assert 100 - chrf(after, clean) < (100 - chrf(before, clean)) / 2


@settings(max_examples=150)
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


@settings(max_examples=60)
@given(st.text(st.sampled_from(SYLLABLES) | st.sampled_from("머거써바블조하"), max_size=20))
def test_syllables_that_no_one_writes_still_get_a_reading(text):
    assert bool(restore(text, "ko").text) == bool(text)


def test_dropping_a_symbol_never_uncovers_a_formula():
    assert not restore("★ ♡ =쥔쨔 ✧ 「뱌보야」 ≥ㅂ≤", "ko").text.lstrip().startswith("=")


@pytest.mark.parametrize("unit", ["쥔쨔뱌뾰", "ㅂㅏ", "바보.", "a뱌", "뱌 ", "\u1107\u1163"])
def test_a_long_line_is_searched_in_short_pieces(unit, monkeypatch):
    lengths = []
    best = Search.best

    def recording(search, text, arcs):
        lengths.append(len(text))
        return best(search, text, arcs)

    monkeypatch.setattr(Search, "best", recording)
    text = unit * (1200 // len(unit))
    restored, edits = restore(text, "ko")
    assert apply_edits(text, edits) == restored
    assert max(lengths) <= 200
    assert sum(lengths) <= 4 * len(text)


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
    assert sum(file.stat().st_size for file in FOLDER.iterdir()) < 6_000_000
    assert "CC BY-SA 4.0" in (FOLDER / "NOTICE.md").read_text("utf-8")
