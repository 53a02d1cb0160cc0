import pytest
import torch
import transformers

from tests.support.tiny_chat_model import chat
from veilbench.models.generation.chat import Reply, Request
from veilbench.models.generation.local import LocalBackend, chat_tokens

pytestmark = pytest.mark.gpu

REQUESTS = [Request(chat("a" * size), 6 + size % 3) for size in (9, 1, 30, 4)]
REQUESTS.append(Request(chat("other", system="Be long."), 8))


@pytest.fixture(scope="module")
def plain(chat_model):
    """On the CPU, in fp32."""
    model = transformers.AutoModelForCausalLM.from_pretrained(chat_model)
    return model, transformers.AutoTokenizer.from_pretrained(chat_model)


def test_a_batch_with_a_shared_prefix_matches_plain_generation(llm, plain, device):
    model, tokenizer = plain
    expected = []
    for messages, limit in REQUESTS:
        inputs = tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_tensors="pt"
        )
        output = model.generate(**inputs, max_new_tokens=limit, do_sample=False)
        new = output[0, inputs["input_ids"].shape[1] :]
        expected.append(Reply(tokenizer.decode(new, skip_special_tokens=True).strip(), "cut off"))
    assert llm.generate(REQUESTS) == expected
    assert len(set(expected)) > 3
    assert llm._backend._model.device.type == device.kind


def test_the_shared_prefix_is_read_once(llm, plain, device):
    read = []
    embeddings = llm._backend._model.get_input_embeddings()
    embeddings.register_forward_pre_hook(lambda _, inputs: read.append(inputs[0].numel()))
    requests = [Request(chat(text, system="long " * 40), 1) for text in "abcd"]
    llm.generate(requests)
    assert sum(read) < 2 * len(chat_tokens(plain[1], requests[0].messages))


def test_in_each_precision_every_token_is_all_but_the_cpus_choice(
    llm, plain, monkeypatch, each_precision
):
    """Rounding may break a near tie, after which two replies have nothing in common."""
    model, tokenizer = plain
    monkeypatch.setattr(LocalBackend, "_read", lambda _, tokens: Reply(" ".join(map(str, tokens))))
    for request, reply in zip(REQUESTS, llm.generate(REQUESTS), strict=True):
        prompt, new = chat_tokens(tokenizer, request.messages), list(map(int, reply.text.split()))
        if tokenizer.eos_token_id in new:
            new = new[: new.index(tokenizer.eos_token_id) + 1]
        with torch.no_grad():
            logits = model(torch.tensor([prompt + new])).logits[0, len(prompt) - 1 : -1]
        shortfall = logits.amax(1) - logits[range(len(new)), new]
        assert shortfall.max() < 0.5 < (logits.amax(1) - logits.mean(1)).min() / 4
