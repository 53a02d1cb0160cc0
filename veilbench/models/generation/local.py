"""Run a `transformers` chat model on this machine, in batches."""

import gc
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import groupby, takewhile
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.cache_utils import DynamicLayer
from transformers.generation.utils import ALL_CACHE_NAMES

from veilbench.errors import VeilbenchError, require_extra
from veilbench.models.device import best_device
from veilbench.models.generation.chat import Message, OnReply, Reply, Request
from veilbench.models.memory import in_batches_that_fit, is_out_of_memory, needing_memory
from veilbench.models.pretrained import loading

_BATCH_SIZE = 16
# `past_key_values` in older releases of transformers.
_CACHE = "cache" if "cache" in ALL_CACHE_NAMES else "past_key_values"


@needing_memory("Loading the LLM")
def load_chat_model(name: str, revision: str | None, trust_remote_code: bool) -> tuple[Any, Any]:
    """The model, in 16 bits where the hardware has them, and its tokenizer."""
    gc.collect()  # Reference cycles, as a Trainer's, would keep the last model in memory.
    device = best_device()
    dtype = {"bf16": torch.bfloat16, "fp16": torch.float16}.get(device.precision, torch.float32)
    with loading(name, revision, trust_remote_code) as source:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
        if tokenizer.chat_template is None:
            raise ValueError("it has no chat template, so it is not an instruction-tuned model")
        model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=dtype, **source)
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
    return model.to(device.kind), tokenizer


def chat_tokens(tokenizer: Any, messages: Sequence[Message]) -> list[int]:
    """A chat that ends with the user's turn also gets the opening of the answer."""
    return list(
        tokenizer.apply_chat_template(
            list(messages),
            add_generation_prompt=messages[-1]["role"] == "user",
            return_dict=False,
            # The token limit leaves no room to reason. Templates without this switch ignore it.
            enable_thinking=False,
        )
    )


class LocalBackend:
    def __init__(self, model: Any, tokenizer: Any, adapter: Path | None = None) -> None:
        self._model = (_with_adapter(model, adapter) if adapter else model).eval()
        self._tokenizer = tokenizer
        ends = model.generation_config.eos_token_id
        self._ends = {tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])} - {
            None
        }
        # A model's own defaults may sample, or penalise the repetition that copying a text needs.
        self._model.generation_config = transformers.GenerationConfig(
            do_sample=False, eos_token_id=sorted(self._ends), pad_token_id=tokenizer.pad_token_id
        )

    @needing_memory("The LLM")
    def complete(self, requests: Sequence[Request], on_reply: OnReply) -> None:
        context = getattr(self._model.config, "max_position_embeddings", None) or float("inf")

        def shared_turns(position: int) -> list[str]:
            return [message["content"] for message in requests[position].messages[:-1]]

        for _, group in groupby(sorted(range(len(requests)), key=shared_turns), key=shared_turns):
            prompts = {}
            for position in group:
                prompt = chat_tokens(self._tokenizer, requests[position].messages)
                if len(prompt) + requests[position].max_tokens > context:
                    on_reply(position, Reply("", "too long"))
                else:
                    prompts[position] = prompt
            for position, tokens in self._generate(prompts, requests):
                on_reply(position, self._read(tokens[: requests[position].max_tokens]))

    def _generate(
        self, prompts: dict[int, list[int]], requests: Sequence[Request]
    ) -> Iterator[tuple[int, list[int]]]:
        """The instructions and examples, most of each prompt, go through the model only once."""
        prefix, cache = self._read_prefix(list(prompts.values()))
        pad, device = self._tokenizer.pad_token_id, self._model.device

        def run(batch: Sequence[int]) -> list[list[int]]:
            width = len(prompts[batch[-1]])
            ids, mask = [], []
            for position in batch:
                own, gap = prompts[position][len(prefix) :], width - len(prompts[position])
                ids.append([*prefix, *[pad] * gap, *own])
                mask.append([1] * len(prefix) + [0] * gap + [1] * len(own))
            if (past := deepcopy(cache)) is not None:
                past.batch_repeat_interleave(len(batch))
            output = self._model.generate(
                input_ids=torch.tensor(ids, device=device),
                attention_mask=torch.tensor(mask, device=device),
                max_new_tokens=max(requests[position].max_tokens for position in batch),
                **{_CACHE: past},
            )
            return list(output[:, width:].tolist())

        order = sorted(prompts, key=lambda position: len(prompts[position]))
        return in_batches_that_fit(run, order, _BATCH_SIZE)

    def _read_prefix(self, prompts: list[list[int]]) -> tuple[list[int], Any]:
        columns = zip(*(prompt[:-1] for prompt in prompts), strict=False)
        prefix = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
        if len(prompts) < 2 or not prefix:
            return [], None
        ids = torch.tensor([prefix], device=self._model.device)
        with torch.no_grad():
            cache = getattr(self._model.base_model(ids, use_cache=True), _CACHE, None)
        # Sliding windows and recurrent layers would count the padding that follows the prefix.
        if {type(layer) for layer in getattr(cache, "layers", ())} != {DynamicLayer}:
            return [], None
        return prefix, cache

    def _read(self, tokens: list[int]) -> Reply:
        end = next((at for at, token in enumerate(tokens) if token in self._ends), None)
        text = self._tokenizer.decode(tokens[:end], skip_special_tokens=True).strip()
        return Reply(text, "cut off" if end is None else "ok" if text else "empty")


@needing_memory("Loading the adapter")
def _with_adapter(model: Any, adapter: Path) -> Any:
    require_extra("llm", "An adapter", "peft")
    import peft

    try:
        return peft.PeftModel.from_pretrained(model, adapter).merge_and_unload()
    except (RuntimeError, ValueError, OSError) as error:
        if is_out_of_memory(error):
            raise
        raise VeilbenchError(
            f"The adapter in {adapter} does not fit this model. "
            "Name the model that it was trained on with --llm."
        ) from error
