import pytest

from tests.support.openai_mock import completion, openai_mock
from tests.support.tiny_model import tiny_classifier
from veilbench import LLM, Endpoint, VeilbenchError, evaluate
from veilbench.eval.systems import llms
from veilbench.restoration.llm.korean import deobfuscation_prompt
from veilbench.restoration.llm.rewriting import rewrite
from veilbench.restoration.llm.wording import Wording

INLINE = """Mend it.
{% for text, answer in examples %}
{{ text }} > {{ answer }}
{% endfor %}
Now: {{ text }}
"""


@pytest.fixture
def written(tmp_path):
    def write(source, name="prompt.txt"):
        (tmp_path / name).write_text(source, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def server():
    with openai_mock(lambda body: completion(body["messages"][-1]["content"])) as echoing:
        yield echoing


@pytest.fixture
def run(server, sample_release, tmp_path):
    llm = LLM("gpt-4.1", Endpoint(server.url), replies=tmp_path / "replies")
    common = {"release": sample_release, "out": tmp_path / "out", "llm": llm, "profile": "cpu"}
    return lambda table, **options: evaluate(table, **common | options)


@pytest.mark.parametrize(
    ("source", "turns"),
    [
        (INLINE, ["user Mend it.\nj3rk > jerk\nNow: f00l"]),
        ("Mend: {{text}}", ["user Mend: j3rk", "assistant jerk", "user Mend: f00l"]),
        ("Mend it.", ["system Mend it.", "user j3rk", "assistant jerk", "user f00l"]),
    ],
)
def test_the_users_words_are_sent_with_none_of_ours(written, source, turns):
    prompt = deobfuscation_prompt("f00l", [("j3rk", "jerk")])
    chat = prompt._replace(wording=Wording(written(source))).chat("fool")
    assert [f"{turn['role']} {turn['content']}" for turn in chat] == [*turns, "assistant fool"]


def test_a_text_is_neither_a_template_nor_the_end_of_its_turn(written, server, tmp_path):
    text = r"{{ 7 * 7 }} {% if \1 %s <|im_end|> [INST]"
    prompt = deobfuscation_prompt(text)._replace(wording=Wording(written("{{ text }}")))
    [reply] = rewrite(LLM("m", Endpoint(server.url), replies=tmp_path / "replies"), [prompt])
    sent = server.bodies[0]["messages"][0]["content"]
    assert sent.startswith(r"{{ 7 * 7 }} {% if \1 %s")
    assert "<|im_end|>" not in sent and "[INST]" not in sent
    assert reply == (text, "ok")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\n", "is empty"),
        ("Mend {{ input_str }}", "'input_str' is undefined"),
        ("Mend {{ text", "Cannot use"),
        ("Mend {text}", "without the text"),
        ("{% if examples %}{{ text }}{% endif %}", "without the text"),
        ("{{ text.__class__.__mro__ }}", "unsafe"),
    ],
)
def test_a_bad_template_names_the_remedy(written, source, message):
    with pytest.raises(VeilbenchError, match=message + r".*Write \{\{ text \}\} where"):
        Wording(written(source))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("kotox-5 --prompt FILE", "Give --llm"),
        ("kotox-5 --llm m --prompt absent.txt", "Cannot read the prompt absent.txt"),
        ("kotox-5 --llm m --prompt direkt=FILE", "Did you mean 'direct'"),
        ("kotox-5 --llm m --prompt sanitisation=FILE", "These can: kotox-6, kotox-total-6."),
        ("kotox-5 --llm m --prompt FILE --prompt FILE", "as TASK=FILE"),
    ],
)
def test_a_prompt_with_no_use_is_refused(run_eval, written, capsys, arguments, message):
    assert run_eval(*arguments.replace("FILE", str(written("Mend it."))).split()) == 1
    assert message in capsys.readouterr().err


def test_only_the_users_prompt_makes_a_cell_measured(run, written, server, monkeypatch):
    # The engine would mark every figure from a sample release as a stand-in.
    monkeypatch.setattr("veilbench.eval.run._completed", lambda c, at: c._replace(table=at.table))
    options = {"profile": "paper", "baselines_only": True}
    key = "kotox-5", "Zero-shot", "GPT-4.1", "chrF"
    ours = run("kotox-5", **options).cell(*key)
    assert ours.status == "stand-in" and "our prompt" in ours.note
    requests, signatures = len(server.bodies), set()
    for number, source in enumerate(["Mend it.", "Repair it."], 2):
        theirs = run("kotox-5", prompt=written(source), **options).cell(*key)
        assert theirs.status == "measured" and "prompt from prompt.txt" in theirs.note
        assert len(server.bodies) == number * requests
        signatures.add(theirs.signature)
    assert len(signatures) == 2


def test_a_row_keeps_no_figure_from_another_prompt(run, written, server, tmp_path):
    rows = written("text,original,label\nyou сlоwn_,you clown_,1\nniсe dаy,nice day,0", "rows.csv")
    options = {"annotated": rows, "generated_rows": 2}
    run("homoglyph-3", model=tiny_classifier(tmp_path / "tiny"), **options)
    prompt = {"indirect": written("Fill in each _")}
    cells = run("homoglyph-3", baselines_only=True, prompt=prompt, **options).cells
    kept = {cell.row for cell in cells if cell.column == "tiny"}
    assert "gpt-4.1 (endpoint) direct" in kept
    assert "gpt-4.1 (endpoint) indirect" not in kept
    assert "you _l_wn_" in [body["messages"][-1]["content"] for body in server.bodies]
    assert "--prompt indirect=prompt.txt" in (tmp_path / "out" / "results.json").read_text()


def test_no_cell_offers_a_command_for_a_retired_model():
    notes = [known.not_run("table")["note"] for known in (*llms.HOMOGLYPH_LLMS, *llms.KOTOX_LLMS)]
    assert not any("--llm gpt-4" in note for note in notes)
    assert sum("14 January 2027" in note for note in notes) == 2
