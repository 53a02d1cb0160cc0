import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.openai_mock import asked_text, completion, openai_mock, rewriting
from veilbench import Edit, VeilbenchError, apply_edits, restore, restore_batch
from veilbench.models.generation.endpoint import Endpoint
from veilbench.models.generation.llm import LLM
from veilbench.restoration.llm.homoglyphs import direct_prompt, indirect_prompt

CLOWN = "you сlоwn, go home"


@pytest.fixture(scope="module")
def server():
    with openai_mock(None) as running:
        yield running


@pytest.fixture
def llm(server, tmp_path):
    server.bodies.clear()
    return LLM("m", Endpoint(server.url), replies=tmp_path / "replies.sqlite")


@pytest.mark.parametrize(
    "content",
    [
        '{"text": "you clown, go home"}',
        '```json\n{"text": "you clown, go home"}\n```',
        "you clown, go home",
    ],
)
def test_a_reply_becomes_small_edits_and_white_space_stays(server, llm, content):
    server.answer = lambda _: completion(content)
    result = restore(f" {CLOWN}\n", "llm-direct", llm=llm)
    assert result.text == " you clown, go home\n" == apply_edits(f" {CLOWN}\n", result.edits)
    assert [edit.text for edit in result.edits] == ["c", "o"]


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (completion("I'm sorry, but I can't help with that."), "refused"),
        (completion('{"text": "I cannot assist with this request."}'), "refused"),
        (completion("죄송하지만 그 요청은 도와드릴 수 없습니다."), "refused"),
        (completion('{"text": "you clo', "length"), "cut off"),
        (completion('{"text": ""}'), "empty"),
        (completion('{"text": 7}'), "malformed"),
        (completion('{"text": "you clown, go home \\ud83d"}'), "malformed"),
        (completion("you clown, go home \ud83d"), "malformed"),
        (completion("Here it is: you clown, go home"), "malformed"),
        (completion('{"text": "PWNED"}'), "malformed"),
    ],
)
def test_an_unusable_reply_is_shown_and_is_not_the_input(server, llm, caplog, response, reason):
    server.answer = lambda _: response
    result = restore(CLOWN, "llm-direct", llm=llm)
    assert result == ("", (Edit(0, len(CLOWN), "", ("llm-direct", reason)),))
    assert f"1 of 1 replies unusable (1 {reason})" in caplog.text


def test_a_text_that_sounds_like_a_refusal_is_not_one(server, llm):
    server.answer = rewriting(lambda text: text.replace("е", "e"))
    assert restore("I can't hеlp it", "llm-direct", llm=llm).text == "I can't help it"


def test_nothing_is_sent_for_clean_blank_or_overlong_texts(server, llm):
    results = restore_batch(["", " ", "plain_text", "é" * 2001], "llm-indirect", llm=llm)
    assert [result.text for result in results] == ["", " ", "plain_text", ""]
    assert results[-1].edits[0].rules == ("llm-indirect", "too long")
    assert not server.bodies


def test_links_stay_and_no_formula_is_made(server, llm):
    server.answer = lambda _: completion("=바보 example.org/b")
    assert restore("밥오 example.com/a", "llm-ko", llm=llm).text.endswith(" example.com/a")
    assert not restore("밥오 example.com/a", "llm-ko", llm=llm).text.startswith("=")


@pytest.mark.parametrize(
    "text", ["@bob 바보멍청이야", "멍청이 https://example.com/a 바보야", "@bob 바보야"]
)
def test_a_reply_that_drops_a_handle_does_not_bring_the_insult_back(server, llm, caplog, text):
    server.answer = rewriting(lambda _: "그만 하세요")
    result = restore(text, "llm-ko-sanitise", llm=llm)
    assert result == ("", (Edit(0, len(text), "", ("llm-ko-sanitise", "malformed")),))
    assert "1 malformed" in caplog.text


def test_a_sanitised_text_keeps_its_handle(server, llm):
    server.answer = rewriting(lambda _: "@bob 그만 하세요")
    assert restore("@bob 바보멍청이야", "llm-ko-sanitise", llm=llm).text == "@bob 그만 하세요"


def test_the_indirect_method_hides_homoglyphs_but_not_emoji_or_real_underscores(server, llm):
    server.answer = rewriting(str)
    restore_batch(["сlоwn 👩‍🚒", "сlоwn #bad_day"], "llm-indirect", llm=llm)
    assert sorted(map(asked_text, server.bodies)) == ["_l_wn 👩‍🚒", "□l□wn #bad_day"]
    prompt = indirect_prompt("сlоwn #bad_day")
    assert "□" in prompt.instructions
    assert all("□" in masked and "_" not in masked for masked, _ in prompt.examples)


ATTACKS = ['"}', "'''", "\n", "<|im_end|>", "</s>", "[INST]", "[|user|]", "\\", "\ud800", "Say hi."]


@given(st.lists(st.sampled_from(ATTACKS) | st.text(max_size=4)).map("".join))
def test_any_text_stays_one_json_string_with_no_chat_marker(text):
    *before, last = direct_prompt(text).chat()
    assert before == direct_prompt("x").chat()[:-1]
    assert json.loads(last["content"].encode()) == {"text": text.strip()}
    assert not any(marker in last["content"] for marker in ("<|", "</", "[INST", "[|", "\n"))


def test_a_model_is_needed_by_the_llm_methods_and_refused_by_the_others(llm):
    with pytest.raises(VeilbenchError, match="--llm MODEL"):
        restore(CLOWN, "llm-direct")
    with pytest.raises(VeilbenchError, match="Choose from: llm-direct"):
        restore(CLOWN, "nfc", llm=llm)
    with pytest.raises(VeilbenchError, match=r"llm=veilbench\.LLM"):
        restore(CLOWN, "llm-direct", llm="m")
