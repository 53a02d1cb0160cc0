"""`restore` and `restore_batch`: undo disguises, and say what was changed."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from veilbench.restoration.engine import Restored, unchanged
from veilbench.restoration.methods import MethodLike, resolve_method
from veilbench.text.limits import check_text, check_texts

if TYPE_CHECKING:
    from veilbench.models.generation.llm import LLM


def restore(text: str, method: MethodLike, *, llm: "LLM | None" = None) -> Restored:
    """Undo the disguises in `text`.

    `method` is a name such as "en", a `Restorer`, or your own function from a list of texts to a
    list of texts, itself or as "file.py:name". The `llm-` methods need `llm`, the model to ask.
    """
    return resolve_method(method, llm).restore_batch([check_text(text)])[0]


def restore_batch(
    texts: Iterable[str | float | None], method: MethodLike, *, llm: "LLM | None" = None
) -> list[Restored]:
    """What `restore` gives for each text, in order. None or NaN stays, as its result's `text`."""
    restorer = resolve_method(method, llm)
    batch: list[Any] = check_texts(texts, missing_ok=True)
    present = [text for text in batch if isinstance(text, str)]
    results = restorer.restore_batch(present)
    if len(present) == len(batch):
        return results
    answers = iter(results)
    return [next(answers) if isinstance(text, str) else unchanged(text) for text in batch]
