"""The device's own allocator is asked for a petabyte, so the errors are the real ones."""

from dataclasses import replace

import pytest
import torch
import transformers
from torch.nn.modules.module import register_module_forward_pre_hook

from tests.support.tiny_chat_model import chat
from tests.support.tiny_model import EXAMPLES, SETTINGS, scores, tiny_classifier
from veilbench.models.bertscore import BertScorer
from veilbench.models.classifier import load_classifier
from veilbench.models.device import Device
from veilbench.models.fine_tuning import fine_tune
from veilbench.models.generation.chat import Request
from veilbench.models.memory import OutOfMemory

pytestmark = pytest.mark.gpu

REQUESTS = [Request(chat("a" * size), 4) for size in range(1, 8)]


def exhaust(device):
    torch.empty(2**50, dtype=torch.uint8, device=device.kind)


def room_for(rows, device, refused=None):
    """A block in which any model runs out of memory on a batch of more rows."""

    def allocate(module, inputs):
        if isinstance(module, torch.nn.Embedding) and len(inputs[0]) > rows:
            if refused is not None:
                refused.append(len(inputs[0]))
            exhaust(device)

    return register_module_forward_pre_hook(allocate)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return str(tiny_classifier(tmp_path_factory.mktemp("classifier")))


def test_scoring_goes_on_in_smaller_batches(folder, device):
    expected, refused = scores(load_classifier(folder, device=Device("cpu", "fp32"))), []
    with room_for(5, device, refused):
        assert scores(load_classifier(folder)) == pytest.approx(expected, abs=1e-5)
    assert refused[:2] == [33, 16]


def test_generation_goes_on_in_smaller_batches(llm, tmp_path, device, request):
    refused = []
    with room_for(2, device, refused):
        replies = llm.generate(REQUESTS)
    assert refused == [7, 3]
    request.getfixturevalue("fp32_cpu")
    assert replies == replace(llm, replies=tmp_path / "on the cpu").generate(REQUESTS)


@pytest.fixture(params=["training", "scoring", "BERTScore", "generation"])
def work(request, folder, llm):
    return {
        "training": lambda: fine_tune(folder, EXAMPLES, SETTINGS, seed=1),
        "scoring": lambda: scores(load_classifier(folder)),
        "BERTScore": lambda: BertScorer(folder).score(["you clown"], ["you fool"]),
        "generation": lambda: llm.generate(REQUESTS),
    }[request.param]


def test_no_room_for_one_row_names_the_remedy(work, device):
    with room_for(0, device), pytest.raises(OutOfMemory, match="Close other programs"):
        work()


@pytest.mark.parametrize("step", ["from_pretrained", "to"])
def test_no_room_for_the_weights_names_the_remedy(work, device, monkeypatch, step):
    monkeypatch.setattr(transformers.PreTrainedModel, step, lambda *_, **__: exhaust(device))
    with pytest.raises(OutOfMemory, match="Close other programs"):
        work()
