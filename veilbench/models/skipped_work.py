"""Ways to skip work that cannot change a classifier's outputs or gradients."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch

# Model type -> its layers, and the part of a layer after which tokens no longer mix.
_BERT = ("encoder.layer", "attention.output")
_AFTER_ATTENTION = {
    "bert": _BERT,
    "distilbert": ("transformer.layer", "sa_layer_norm"),
    "roberta": _BERT,
    "xlm-roberta": _BERT,
}


def finish_first_token_only(model: Any) -> None:
    """These heads read the first token alone, so the last layer need not finish the others."""
    if model.config.model_type in _AFTER_ATTENTION and not model.config.chunk_size_feed_forward:
        layers, part = _AFTER_ATTENTION[model.config.model_type]
        model.base_model.get_submodule(layers)[-1].get_submodule(part).register_forward_pre_hook(
            lambda _, inputs: tuple(states[:, :1] for states in inputs)
        )


@contextmanager
def only_embeddings_of(model: Any, tokens: Iterable[int]) -> Iterator[None]:
    """Shrink the word embeddings to `tokens` for the block, then put the other rows back.

    Without weight decay Adam never moves a row that has no gradient, so training is unchanged.
    XLM-R has 192M such weights, and a corpus uses about 3% of them.
    """
    embedding = model.get_input_embeddings()
    weight = embedding.weight
    users = [part for part in model.modules() if getattr(part, "weight", None) is weight]
    if users != [embedding] or type(embedding) is not torch.nn.Embedding:
        yield
        return
    whole, padding = weight.data, embedding.padding_idx
    kept = torch.tensor(sorted({*tokens, padding or 0}), device=whole.device)
    position = torch.zeros(len(whole), dtype=torch.long, device=whole.device)
    position[kept] = torch.arange(len(kept), device=whole.device)
    weight.data = whole[kept]
    embedding.padding_idx = None if padding is None else int(position[padding])
    hook = embedding.register_forward_pre_hook(lambda _, inputs: position[inputs[0]])
    try:
        yield
    finally:
        hook.remove()
        whole[kept] = weight.data
        weight.grad, weight.data, embedding.padding_idx = None, whole, padding
