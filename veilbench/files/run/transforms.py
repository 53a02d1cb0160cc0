"""What `obfuscate` and `restore` do to a column of texts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Protocol
from uuid import uuid4

from veilbench.restoration.methods import BatchRestorer, resolve_method
from veilbench.restoration.restorer import ENGINES, Restorer
from veilbench.text.edits import EditedText

if TYPE_CHECKING:
    from veilbench.models.generation.llm import LLM
    from veilbench.obfuscation.recipe import Recipe

# Far apart, so that no variant of one seed repeats a variant of a nearby seed.
_VARIANT_SEED_STEP = 1 << 32
_SLOW_TASK_ROWS = 250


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


@dataclass(frozen=True, repr=False)
class Restoration:
    """`method` is a name, a spec or a `Restorer`, since each worker must load it for itself."""

    method: str | Restorer
    llm: "LLM | None" = None
    run_id: str = field(default_factory=lambda: uuid4().hex, compare=False)
    """A worker that outlives a run must not use the next run's method without loading it anew."""

    scored = True

    @property
    def detects_language(self) -> bool:
        return getattr(self.method, "name", self.method) == "auto"

    @property
    def task_rows(self) -> int | None:
        """A whole batch would keep one worker busy for seconds while the others wait."""
        name = getattr(self.method, "name", self.method)
        return _SLOW_TASK_ROWS if name in ENGINES and name != "homoglyph" else None

    def __call__(
        self, texts: Sequence[str], keys: Sequence[str] | None, variant: int
    ) -> Sequence[EditedText]:
        from veilbench.restoration.api import restore_batch

        method = self.method if self.llm else _resolved(self.method, self.run_id)
        return restore_batch(texts, method, llm=self.llm)

    def __repr__(self) -> str:
        """With the fingerprint, a run does not resume from what an earlier restorer wrote."""
        from veilbench.restoration.fingerprint import fingerprint

        method = self.method if self.llm else _resolved(self.method, self.run_id)
        return f"Restoration({self.method!r}, {self.llm!r}, {fingerprint(method)})"


@lru_cache(maxsize=4)
def _resolved(method: str | Restorer, run_id: str) -> BatchRestorer:
    return resolve_method(method)
