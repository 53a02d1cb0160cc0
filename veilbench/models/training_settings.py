"""The settings of a fine-tuning run, importable without torch."""

from math import ceil
from typing import NamedTuple


class Training(NamedTuple):
    """The rest is as in `transformers.Trainer`: AdamW, linear decay, gradients clipped at 1."""

    epochs: int
    learning_rate: float = 2e-5
    batch_size: int = 16
    max_tokens: int = 128


def steps_worth(train_rows: int, validation_rows: int, batch_size: int) -> float:
    """The work of one epoch. A row that needs no gradient takes about a third as long."""
    return ceil(train_rows / batch_size) + validation_rows / batch_size / 3
