"""`restore` and `restore_batch`: undo disguises, and say what was changed."""

from collections.abc import Iterable

from veilbench.errors import VeilbenchError
from veilbench.restoration.methods import Restorer, resolve_method
from veilbench.text.edits import EditedText
from veilbench.text.limits import check_text, check_texts


def restore(text: str, method: str | Restorer) -> EditedText:
    """Undo the disguises in `text`. `method` is `en`, `homoglyph`, `ko` or another method."""
    return _run(method, [check_text(text)])[0]


def restore_batch(texts: Iterable[str], method: str | Restorer) -> list[EditedText]:
    """What `restore` gives for each text, in order."""
    return _run(method, check_texts(texts))


def _run(method: str | Restorer, texts: list[str]) -> list[EditedText]:
    restored = resolve_method(method).restore_batch(texts)
    if len(restored) != len(texts):
        raise VeilbenchError(
            f"The method returned {len(restored)} results for {len(texts)} texts. "
            "Its restore_batch must return one result for each text."
        )
    return restored
