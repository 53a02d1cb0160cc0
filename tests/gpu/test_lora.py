from dataclasses import replace
from importlib.util import find_spec

import pytest
import transformers

from tests.support.tiny_chat_model import chat, save_tiny_chat_model
from veilbench.errors import VeilbenchError
from veilbench.models.generation import lora
from veilbench.models.generation.chat import Reply, Request
from veilbench.models.generation.lora import LoraSettings, train_lora

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(not find_spec("peft"), reason="LoRA needs peft"),
]

SETTINGS = LoraSettings(rank=8, epochs=3, batch_size=1, learning_rate=0.02, max_tokens=100)
TRAIN = [chat(f"word {number}", "ok") for number in range(10)]
VALIDATION = [chat("word x", "ok"), chat("long " * 30, "ok")]
REQUEST = [Request(chat("word y"), 5)]


@pytest.fixture
def steps(monkeypatch):
    """The size of each step's batch. The run is killed at the 25th."""
    sizes, step = [], transformers.Trainer.training_step

    def counted_step(trainer, model, inputs, *rest):
        sizes.append(len(inputs["input_ids"]))
        if len(sizes) == 25:
            raise KeyboardInterrupt
        return step(trainer, model, inputs, *rest)

    monkeypatch.setattr(transformers.Trainer, "training_step", counted_step)
    return sizes


def test_it_learns_in_each_precision(llm, tmp_path, capsys, each_precision):
    run = train_lora(llm, TRAIN, VALIDATION, SETTINGS, tmp_path)
    assert len(run.validation_losses) == 4
    assert min(run.validation_losses) < run.validation_losses[0] / 5
    assert run.left_out == 1
    assert capsys.readouterr().out == ""
    assert llm.generate(REQUEST) != [Reply("ok")]
    assert replace(llm, adapter=run.adapter).generate(REQUEST) == [Reply("ok")]


def test_a_killed_run_resumes(llm, tmp_path, monkeypatch, request, device):
    whole = train_lora(llm, TRAIN, VALIDATION, SETTINGS, tmp_path / "whole")
    # So that a CPU also takes the path that saves memory on a GPU.
    monkeypatch.setattr(lora, "_SHORT_OF_MEMORY", (device.kind,))
    steps = request.getfixturevalue("steps")
    with pytest.raises(KeyboardInterrupt):
        train_lora(llm, TRAIN, VALIDATION, SETTINGS, tmp_path / "killed")
    for _ in range(2):
        resumed = train_lora(llm, TRAIN, VALIDATION, SETTINGS, tmp_path / "killed")
        assert len(steps) == 25 + 10
        assert resumed.validation_losses == pytest.approx(whole.validation_losses, abs=1e-3)

    resumed.adapter.with_name("run.json").write_text('{"format": 2}')
    with pytest.raises(VeilbenchError, match="format 2"):
        train_lora(llm, TRAIN, VALIDATION, SETTINGS, tmp_path / "killed")

    wider = save_tiny_chat_model(tmp_path / "wider", width=48)
    with pytest.raises(VeilbenchError, match="does not fit this model"):
        replace(llm, model=str(wider), adapter=whole.adapter).generate(REQUEST)


def test_the_batch_does_not_grow_with_the_number_of_gpus(llm, tmp_path, monkeypatch, steps, device):
    set_up = transformers.TrainingArguments.__post_init__

    def with_four_gpus(arguments):
        set_up(arguments)
        arguments._n_gpu = 4

    monkeypatch.setattr(transformers.TrainingArguments, "__post_init__", with_four_gpus)
    train_lora(llm, TRAIN, VALIDATION, replace(SETTINGS, epochs=1, batch_size=2), tmp_path)
    assert steps == [2] * 5


def test_a_loss_that_is_not_finite_stops_the_run_at_that_epoch(llm, tmp_path, steps, device):
    with pytest.raises(VeilbenchError, match=r"not finite, in fp32\. Check the model's weights"):
        train_lora(llm, TRAIN, VALIDATION, replace(SETTINGS, learning_rate=1e30), tmp_path)
    assert len(steps) == len(TRAIN)
    assert not list(tmp_path.rglob("*.safetensors"))
