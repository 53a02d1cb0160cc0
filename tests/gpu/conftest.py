"""These tests run on the best device there is, and compare it with the CPU in fp32."""

import pytest
import torch

from tests.support.tiny_chat_model import save_tiny_chat_model
from veilbench.models.device import best_device
from veilbench.models.generation.llm import LLM
from veilbench.models.precision import PRECISION_VARIABLE, PRECISIONS


@pytest.fixture
def in_precision(monkeypatch):
    def choose(precision):
        monkeypatch.setenv(PRECISION_VARIABLE, precision)
        return best_device()

    return choose


@pytest.fixture
def device(in_precision):
    return in_precision("fp32")


@pytest.fixture(params=PRECISIONS)
def each_precision(request, in_precision):
    device = in_precision(request.param)
    if device == ("cuda", "bf16") and not torch.cuda.is_bf16_supported(including_emulation=False):
        pytest.skip("this GPU has no bf16")
    return device


@pytest.fixture(scope="session")
def chat_model(tmp_path_factory):
    return save_tiny_chat_model(tmp_path_factory.mktemp("chat-model"))


@pytest.fixture
def llm(chat_model, tmp_path):
    return LLM(str(chat_model), replies=tmp_path / "replies.sqlite")
