"""What `obfuscate` and `restore` do to a column of texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from veilbench.text.edits import EditedText

if TYPE_CHECKING:
    from veilbench.models.generation.llm import LLM
    from veilbench.obfuscation.recipe import Recipe

# Far apart, so that no variant of one seed repeats a variant of a nearby seed.
_VARIANT_SEED_STEP = 1 << 32


class Transform(Protocol):
    """It is sent to workers, and its repr tells whether an interrupted run can be resumed."""

    def __call__(
        self, texts: Sequence[str], keys: Sequence[str] | None, variant: int
    ) -> Sequence[EditedText]: ...


@dataclass(frozen=True)
class Obfuscation:
    recipe: "str | Recipe"
    seed: int = 0
    rate: float | None = None
    words: tuple[str, ...] | None = None

    def __call__(
        self, texts: Sequence[str], keys: Sequence[str] | None, variant: int
    ) -> list[EditedText]:
        from veilbench.obfuscation.api import obfuscate_batch

        seed = self.seed + variant * _VARIANT_SEED_STEP
        return obfuscate_batch(
            texts, self.recipe, seed=seed, keys=keys, rate=self.rate, words=self.words
        )


@dataclass(frozen=True)
class Restoration:
    method: str
    llm: "LLM | None" = None

    def __call__(
        self, texts: Sequence[str], keys: Sequence[str] | None, variant: int
    ) -> Sequence[EditedText]:
        from veilbench.restoration.api import restore_batch

        return restore_batch(texts, self.method, llm=self.llm)
