"""Count the subword pieces into which a model's tokenizer breaks words."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import transformers

from veilbench.models.pretrained import loading


def pieces_per_word(source: str, revision: str, words: Sequence[str]) -> list[int]:
    # Byte-level tokenizers read a word inside a sentence together with the space before it.
    spaced = [f" {word}" for word in words]
    encoded = _tokenizer(source, revision)(spaced, add_special_tokens=False)
    return list(map(len, encoded["input_ids"]))


@lru_cache(maxsize=1)
def _tokenizer(source: str, revision: str) -> Any:
    with loading(source, revision) as pinned:
        return transformers.AutoTokenizer.from_pretrained(source, **pinned)
