"""`restore` and `restore_batch`: undo disguises, and say what was changed."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from veilbench.errors import VeilbenchError
from veilbench.restoration.engine import Restored
from veilbench.restoration.methods import BatchRestorer, resolve_method
from veilbench.text.limits import check_text, check_texts

if TYPE_CHECKING:
    from veilbench.models.generation.llm import LLM


def restore(text: str, method: str | BatchRestorer, *, llm: "LLM | None" = None) -> Restored:
    """Undo the disguises in `text`. `method` is `en`, `homoglyph`, `ko` or another method.

    The `llm-` methods need `llm`, the model to ask.
    """
    return _run(resolve_method(method, llm), [check_text(text)])[0]


def restore_batch(
    texts: Iterable[str], method: str | BatchRestorer, *, llm: "LLM | None" = None
) -> list[Restored]:
    """What `restore` gives for each text, in order."""
    return _run(resolve_method(method, llm), check_texts(texts))


def _run(restorer: BatchRestorer, texts: list[str]) -> list[Restored]:
    restored = restorer.restore_batch(texts)
    if len(restored) != len(texts):
        raise VeilbenchError(
            f"The method returned {len(restored)} results for {len(texts)} texts. "
            "Its restore_batch must return one result for each text."
        )
    return [each if isinstance(each, Restored) else Restored(*each) for each in restored]
