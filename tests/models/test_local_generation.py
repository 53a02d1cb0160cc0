from dataclasses import replace

import pytest
import transformers

from tests.support.tiny_chat_model import save_tiny_chat_model
from veilbench.errors import VeilbenchError
from veilbench.models.generation.chat import Reply, Request
from veilbench.models.generation.llm import LLM
from veilbench.models.generation.lora import LoraSettings, answer_only_example, train_lora

SETTINGS = LoraSettings(rank=8, epochs=3, batch_size=1, learning_rate=0.02, max_tokens=100)


def chat(text, *answer, system="Be brief."):
    turns = zip(("system", "user", "assistant"), (system, text, *answer), strict=False)
    return [{"role": role, "content": content} for role, content in turns]


TRAIN = [chat(f"word {number}", "ok") for number in range(10)]
VALIDATION = [chat("word x", "ok"), chat("long " * 30, "ok")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_tiny_chat_model(tmp_path_factory.mktemp("chat-model"))


@pytest.fixture
def llm(folder, tmp_path):
    return LLM(str(folder), replies=tmp_path / "replies.sqlite")


def test_a_batch_with_a_shared_prefix_matches_plain_generation(llm, folder, fp32_cpu):
    requests = [Request(chat("a" * size), 6 + size % 3) for size in (9, 1, 30, 4)]
    requests.append(Request(chat("other", system="Be long."), 8))
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForCausalLM.from_pretrained(folder)
    expected = []
    for messages, limit in requests:
        inputs = tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_tensors="pt"
        )
        output = model.generate(**inputs, max_new_tokens=limit, do_sample=False)
        new = output[0, inputs["input_ids"].shape[1] :]
        expected.append(Reply(tokenizer.decode(new, skip_special_tokens=True).strip(), "cut off"))
    assert llm.generate(requests) == expected
    assert len(set(expected)) > 3


def test_a_prompt_past_the_context_is_counted_not_cut(llm):
    assert llm.generate([Request(chat("a" * 2040), 5)]) == [Reply("", "too long")]


def test_the_loss_is_on_the_answer_and_its_end_alone(folder):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    labels = answer_only_example(tokenizer, chat("밥오", "바보"))["labels"]
    assert tokenizer.decode([label for label in labels if label >= 0]) == "바보<|end|>"


def test_lora_learns_resumes_after_a_kill_and_reloads(llm, tmp_path, monkeypatch, capsys):
    whole = train_lora(llm, TRAIN, VALIDATION, SETTINGS, tmp_path / "whole")
    assert len(whole.validation_losses) == 4
    assert min(whole.validation_losses) < whole.validation_losses[0] / 10
    assert whole.left_out == 1
    assert capsys.readouterr().out == ""
    request = [Request(chat("word y"), 5)]
    assert llm.generate(request) != [Reply("ok")]
    assert replace(llm, adapter=whole.adapter).generate(request) == [Reply("ok")]

    steps, step = [], transformers.Trainer.training_step

    def counted_step(*arguments):
        steps.append(None)
        if len(steps) == 25:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(transformers.Trainer, "training_step", counted_step)
    with pytest.raises(KeyboardInterrupt):
        train_lora(llm, TRAIN, VALIDATION, SETTINGS, tmp_path / "killed")
    for _ in range(2):
        resumed = train_lora(llm, TRAIN, VALIDATION, SETTINGS, tmp_path / "killed")
        assert len(steps) == 25 + 10
        assert resumed.validation_losses == pytest.approx(whole.validation_losses, abs=1e-4)

    summary = resumed.adapter.with_name("run.json")
    summary.write_text('{"format": 2}')
    with pytest.raises(VeilbenchError, match="format 2"):
        train_lora(llm, TRAIN, VALIDATION, SETTINGS, tmp_path / "killed")

    wider = save_tiny_chat_model(tmp_path / "wider", width=48)
    with pytest.raises(VeilbenchError, match="does not fit this model"):
        replace(llm, model=str(wider), adapter=whole.adapter).generate(request)


def test_a_missing_adapter_names_the_file(llm, tmp_path):
    with pytest.raises(VeilbenchError, match=r"adapter_model\.safetensors"):
        replace(llm, adapter=tmp_path).generate([Request(chat("a"), 1)])
