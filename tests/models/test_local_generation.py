from dataclasses import replace

import pytest
import transformers

from tests.support.tiny_chat_model import chat, save_tiny_chat_model
from veilbench.errors import VeilbenchError
from veilbench.models.generation.chat import Reply, Request
from veilbench.models.generation.llm import LLM
from veilbench.models.generation.lora import answer_only_example


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_tiny_chat_model(tmp_path_factory.mktemp("chat-model"))


@pytest.fixture
def llm(folder, tmp_path):
    return LLM(str(folder), replies=tmp_path / "replies.sqlite")


def test_a_prompt_past_the_context_is_counted_not_cut(llm):
    assert llm.generate([Request(chat("a" * 2040), 5)]) == [Reply("", "too long")]


def test_the_loss_is_on_the_answer_and_its_end_alone(folder):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    labels = answer_only_example(tokenizer, chat("밥오", "바보"))["labels"]
    assert tokenizer.decode([label for label in labels if label >= 0]) == "바보<|end|>"


def test_a_missing_adapter_names_the_file(llm, tmp_path):
    with pytest.raises(VeilbenchError, match=r"adapter_model\.safetensors"):
        replace(llm, adapter=tmp_path).generate([Request(chat("a"), 1)])
