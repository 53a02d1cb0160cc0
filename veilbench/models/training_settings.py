"""The settings of a fine-tuning run, importable without torch."""

from typing import NamedTuple


class Training(NamedTuple):
    """The rest is as in `transformers.Trainer`: AdamW, linear decay, gradients clipped at 1."""

    epochs: int
    learning_rate: float = 2e-5
    batch_size: int = 16
    max_tokens: int = 128
