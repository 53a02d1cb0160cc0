import pickle
import sqlite3
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from threading import Barrier, Event

import pytest

from tests.support.openai_mock import Response, completion, error, openai_mock
from veilbench.errors import VeilbenchError
from veilbench.models.generation.chat import Reply, Request, describe_failures
from veilbench.models.generation.endpoint import Endpoint
from veilbench.models.generation.llm import LLM

KEY = "made-up-key-123"
AT_ONCE = (("retry-after-ms", 1),)


def ask(*texts):
    return [Request([{"role": "user", "content": text}], 20) for text in texts]


def text_of(body):
    return body["messages"][-1]["content"]


def shout(body):
    return completion(text_of(body).upper())


@pytest.fixture
def server():
    with openai_mock(shout) as running:
        yield running


@pytest.fixture
def llm_with(server, tmp_path):
    def make(model="m", **settings):
        return LLM(model, Endpoint(server.url, **settings), replies=tmp_path / "replies.sqlite")

    return make


def test_requests_run_together_and_come_back_in_order(server, llm_with):
    together = Barrier(3, timeout=20)
    server.answer = lambda body: (together.wait(), shout(body))[1]
    replies = llm_with(concurrency=3).generate(ask("a", "b", "a", "c"))
    assert replies == [Reply("A"), Reply("B"), Reply("A"), Reply("C")]
    assert len(server.bodies) == 3


def test_the_cost_is_announced_before_the_first_request(server, llm_with, caplog):
    server.answer = lambda _: completion(caplog.text)
    [reply, _] = llm_with().generate(ask("x" * 30, "y" * 30))
    assert f"2 requests to m at {server.url}: about 20 tokens in and at most 40 out" in reply.text


@pytest.mark.parametrize(
    ("fields", "most"),
    [({"max_completion_tokens": 4000}, "at most 8,000"), ({"max_tokens": None}, "any number")],
)
def test_the_cost_follows_a_limit_set_in_the_fields(llm_with, caplog, fields, most):
    llm_with(fields=fields).generate(ask("a", "b"))
    assert f"and {most} out" in caplog.text


def test_a_reply_is_reused_only_for_the_same_model_prompt_and_settings(server, llm_with):
    llm_with().generate(ask("a"))
    llm_with(concurrency=2, timeout=9).generate(ask("a"))
    assert len(server.bodies) == 1
    llm_with("other").generate(ask("a"))
    llm_with(fields={"temperature": None, "seed": 1}).generate(ask("a"))
    llm_with().generate([ask("a")[0]._replace(max_tokens=21)])
    assert len(server.bodies) == 4
    assert server.bodies[0]["temperature"] == 0
    assert server.bodies[2].keys() == {"model", "messages", "max_tokens", "seed"}


def test_offline_replays_and_sends_nothing(server, llm_with):
    llm_with().generate(ask("a"))
    offline = replace(llm_with(), offline=True)
    assert offline.generate(ask("a")) == [Reply("A")]
    with pytest.raises(VeilbenchError, match="lacks the replies for 1 requests"):
        offline.generate(ask("a", "b"))
    assert len(server.bodies) == 1


def test_429_waits_as_long_as_it_is_told(server, llm_with, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    answers = iter([error(429, headers=(("Retry-After", 30),)), completion("fine")])
    server.answer = lambda _: next(answers)
    assert llm_with().generate(ask("a")) == [Reply("fine")]
    assert sum(waits) == pytest.approx(30, abs=10)


def test_500_is_retried_a_bounded_number_of_times_and_again_on_the_next_run(server, llm_with):
    server.answer = lambda body: (
        error(500, "oops", AT_ONCE) if text_of(body) == "b" else shout(body)
    )
    good, bad = llm_with(retries=2).generate(ask("a", "b"))
    assert (good, bad.status, bad.usable_text) == (Reply("A"), "failed", "")
    assert Counter(map(text_of, server.bodies)) == {"a": 1, "b": 3}
    server.answer = shout
    assert llm_with().generate(ask("a", "b")) == [Reply("A"), Reply("B")]
    assert len(server.bodies) == 5


def test_a_time_out_is_retried_and_then_reported(server, llm_with, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    done = Event()
    server.answer = lambda body: (done.wait(20), shout(body))[1]
    with pytest.raises(VeilbenchError, match=r"no answer within 0\.2 s"):
        llm_with(timeout=0.2, retries=1).generate(ask("a"))
    done.set()
    assert len(server.bodies) == 2


def test_a_server_that_fails_everything_is_given_up_on(server, llm_with):
    server.answer = lambda _: error(400, "seed is not supported")
    with pytest.raises(VeilbenchError, match=r"keep failing.*seed is not supported"):
        llm_with(concurrency=1).generate(ask(*map(str, range(500))))
    assert len(server.bodies) == 16


def test_each_kind_of_bad_reply_is_named(server, llm_with):
    cases = {
        "ok": completion(" fine\n"),
        "refused": completion(None, refusal="No."),
        "refused by a filter": completion("", "content_filter"),
        "refused at the door": error(400, code="content_filter"),
        "cut off": completion("half a", "length"),
        "empty": completion(" "),
        "failed with no choices": Response(200, {"choices": []}),
        "failed with other JSON": Response(200, "hello"),
    }
    server.answer = lambda body: cases[text_of(body)]
    replies = llm_with().generate(ask(*cases))
    assert all(name.startswith(reply.status) for name, reply in zip(cases, replies, strict=True))
    assert describe_failures(replies) == (
        "7 of 8 replies unusable (3 refused, 2 failed, 1 cut off, 1 empty)"
    )


def test_a_killed_run_resumes_with_no_request_repeated(server, llm_with, tmp_path):
    """The kill comes while the fourth request is in flight: only that one is unanswered."""
    job = tmp_path / "job.pickle"
    llm, requests = llm_with(concurrency=1), ask(*"abcdef")
    job.write_bytes(pickle.dumps((llm, requests)))
    script = (
        "import pickle, sys; llm, asks = pickle.load(open(sys.argv[1], 'rb')); llm.generate(asks)"
    )
    server.answer = lambda body: (text_of(body) == "d" and (run.kill(), run.wait()), shout(body))[1]
    run = subprocess.Popen([sys.executable, "-c", script, job])
    assert run.wait() != 0
    server.answer = shout
    assert [reply.text for reply in llm.generate(requests)] == list("ABCDEF")
    assert "".join(map(text_of, server.bodies)) == "abcd" + "def"


def test_openais_own_variables_never_reach_another_endpoint(server, llm_with, monkeypatch):
    for name in "API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID":
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Token: {KEY}\nAuthorization: Bearer {KEY}")
    with openai_mock(shout) as ambient:
        monkeypatch.setenv("OPENAI_BASE_URL", ambient.url)
        llm_with().generate(ask("a"))
    assert not ambient.bodies
    assert KEY not in str(server.headers)


def test_texts_for_this_machine_do_not_go_to_a_proxy(server, llm_with, monkeypatch):
    for name in "no_proxy", "NO_PROXY":
        monkeypatch.delenv(name, raising=False)
    with openai_mock(shout) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        assert llm_with().generate(ask("a")) == [Reply("A")]
    assert not proxy.bodies


def test_only_openai_itself_gets_the_key_by_default(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert Endpoint("https://api.openai.com/v1").read_key() == KEY
    assert Endpoint("http://api.openai.com/v1").read_key() == ""
    assert Endpoint("https://api.openai.com.invalid/v1").read_key() == ""


def test_a_named_key_is_sent_but_never_shown_or_recorded(server, llm_with, monkeypatch, caplog):
    monkeypatch.setenv("MY_KEY", KEY + "\n")
    llm = llm_with(api_key_env="MY_KEY")
    llm.generate(ask("a"))
    assert f"Bearer {KEY}" in server.headers[0].values()
    server.answer = lambda _: error(401, f"Bad key {KEY}")
    with pytest.raises(VeilbenchError, match=r"Bad key \[key\].*--api-key-env"):
        llm.generate(ask("b"))
    kept = llm.replies.read_bytes() + pickle.dumps(llm) + (caplog.text + repr(llm)).encode()
    assert KEY.encode() not in kept
    with pytest.raises(VeilbenchError, match="needs a key") as mistaken:
        llm_with(api_key_env=KEY).generate(ask("c"))
    assert KEY not in str(mistaken.value)


def test_a_redirect_is_not_followed(server, llm_with):
    with openai_mock(shout) as elsewhere:
        server.answer = lambda _: error(307, headers=(("Location", elsewhere.url),))
        with pytest.raises(VeilbenchError, match="HTTP 307"):
            llm_with().generate(ask("a"))
    assert not elsewhere.bodies


@pytest.mark.parametrize(
    "url",
    [
        "",
        "127.0.0.1:80",
        "http://127.0.0.1/v1\r",
        f"http://u:{KEY}@127.0.0.1",
        f"http://127.0.0.1/v1?key={KEY}",
    ],
)
def test_a_bad_url_is_refused_without_being_echoed(url):
    with pytest.raises(VeilbenchError, match="base URL") as refusal:
        Endpoint(url)
    assert KEY not in str(refusal.value)


def test_a_wrong_path_or_a_stopped_server_names_the_remedy(tmp_path):
    with openai_mock(shout) as server:
        llm = LLM("m", Endpoint(server.url[:-3], retries=0), replies=tmp_path / "replies")
        with pytest.raises(VeilbenchError, match="ends in /v1"):
            llm.generate(ask("a"))
    with pytest.raises(VeilbenchError, match="Cannot reach"):
        replace(llm).generate(ask("a"))


def test_a_newer_or_foreign_replies_file_is_refused_and_left_alone(llm_with):
    llm = llm_with()
    llm.generate(ask("a"))
    database = sqlite3.connect(llm.replies)
    database.execute("PRAGMA user_version = 2")
    database.close()
    with pytest.raises(VeilbenchError, match="format 2"):
        llm.generate(ask("a"))
    llm.replies.write_text("my notes")
    with pytest.raises(VeilbenchError, match="Name another file"):
        llm.generate(ask("a"))
    assert llm.replies.read_text() == "my notes"


def test_another_programs_database_is_left_alone(llm_with):
    llm = llm_with()
    database = sqlite3.connect(llm.replies)
    database.execute("CREATE TABLE comments (text)")
    database.close()
    before = llm.replies.read_bytes()
    with pytest.raises(VeilbenchError, match="another program's database"):
        llm.generate(ask("a"))
    assert llm.replies.read_bytes() == before


def test_a_forgotten_or_bare_endpoint_names_the_remedy(tmp_path):
    with pytest.raises(VeilbenchError, match="add --endpoint URL"):
        LLM(str(tmp_path), replies=tmp_path / "replies").generate(ask("a"))
    with pytest.raises(VeilbenchError, match=r"veilbench\.Endpoint"):
        LLM("m", "http://127.0.0.1:8000/v1")


@pytest.mark.parametrize(
    "flagged",
    [error(403, "Your input was flagged by moderation"), error(400, "No", code="invalid_prompt")],
    ids=["403", "400"],
)
def test_a_flagged_text_is_a_refusal_of_that_row(server, llm_with, flagged):
    server.answer = lambda body: flagged if text_of(body) == "a" else shout(body)
    assert [reply.status for reply in llm_with().generate(ask("a", "b"))] == ["refused", "ok"]
    server.answer = lambda _: error(403, "This key may not use the model")
    with pytest.raises(VeilbenchError, match="Check that the key"):
        llm_with().generate(ask("c"))


def test_one_token_limit_is_sent(server, llm_with):
    llm_with(fields={"max_completion_tokens": 99}).generate(ask("a"))
    assert [name for name in server.bodies[0] if "tokens" in name] == ["max_completion_tokens"]
    with pytest.raises(VeilbenchError, match="Keep one"):
        llm_with(fields={"max_completion_tokens": 99, "max_tokens": 99})


def test_a_leading_block_of_thought_is_no_part_of_the_answer(server, llm_with):
    server.answer = lambda body: completion(text_of(body))
    replies = llm_with().generate(
        ask("<think>\nhm</think>\n hi", "<think>hm", "a <think>b</think>")
    )
    assert replies == [Reply("hi"), Reply("", "empty"), Reply("a <think>b</think>")]


def reasoning(body):
    for name in ("max_tokens", "temperature"):
        if name in body:
            return error(400, f"Unsupported parameter: '{name}' is not supported with this model.")
    if body["max_completion_tokens"] < 500:
        return completion("", "length", reasoning_content="hm")
    return shout(body)


def test_a_reasoning_model_needs_no_fields(server, llm_with, caplog):
    server.answer = reasoning
    assert llm_with(concurrency=1).generate(ask(*"abc")) == [Reply("A"), Reply("B"), Reply("C")]
    assert len(server.bodies) == 3 + 3
    assert "up to 8000 more tokens" in caplog.text


def test_a_limit_that_the_user_set_is_never_raised(server, llm_with):
    server.answer = reasoning
    [reply] = llm_with(fields={"max_completion_tokens": 30}).generate(ask("a"))
    assert reply.status == "cut off"
    assert {body["max_completion_tokens"] for body in server.bodies} == {30}


def test_a_retired_model_is_named_and_its_recorded_replies_still_serve(server, llm_with):
    llm_with("gpt-4.1").generate(ask("a"))
    server.answer = lambda _: error(404, "The model does not exist", code="model_not_found")
    assert llm_with("gpt-4.1").generate(ask("a")) == [Reply("A")]
    with pytest.raises(VeilbenchError, match=r"gpt-4\.1 has been retired.*--offline.*stand-in"):
        llm_with("gpt-4.1").generate(ask("b"))
    with pytest.raises(VeilbenchError, match="Check the model's name"):
        llm_with("mistyped").generate(ask("b"))
