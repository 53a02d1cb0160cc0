"""A user's own restorer, from a list of texts to a list of texts, made to answer as ours do."""

from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from veilbench.errors import VeilbenchError
from veilbench.restoration.alignment import edits_between
from veilbench.restoration.engine import Restored, restored
from veilbench.text.edits import EditedText, apply_edits
from veilbench.user_code import UserCode, naming_failures

_REMEDY = "It must take a list of texts and return a list of as many texts, in the same order."


@dataclass(frozen=True)
class UserRestorer:
    code: UserCode

    def __post_init__(self) -> None:
        if not callable(self._function):
            raise VeilbenchError(
                f"The method must be a name, a function of a list of texts, or an object with "
                f"restore_batch(texts), but {self.code.name} is {type(self.code.value).__name__}."
            )

    @property
    def name(self) -> str:
        return self.code.name

    @property
    def _function(self) -> Any:
        value = self.code.value
        names = [name for name in ("restore_batch", "transform") if hasattr(value, name)]
        return getattr(value, names[0]) if names else value

    def restore_batch(self, texts: Sequence[str]) -> list[Restored]:
        if not texts:
            return []
        who = f"The method {self.code.name}"
        with naming_failures(who):
            returned = self._function(list(texts))
            answers = list(returned) if _is_list(returned) else None
        if answers is None:
            raise VeilbenchError(f"{who} returned {type(returned).__name__}. {_REMEDY}")
        if len(answers) != len(texts):
            raise VeilbenchError(
                f"{who} returned {len(answers):,} results for {len(texts):,} texts. {_REMEDY}"
            )
        return list(map(self._result, texts, answers))

    def _result(self, text: str, answer: object) -> Restored:
        new = answer.text if isinstance(answer, EditedText) else answer
        if not isinstance(new, str):
            raise VeilbenchError(
                f"The method {self.code.name} returned {new!r:.60} for the text {text[:60]!r}. "
                f"{_REMEDY}"
            )
        if isinstance(answer, EditedText):
            with suppress(ValueError, TypeError):  # Edits that do not replay are worked out anew.
                if apply_edits(text, answer.edits) == new:
                    return answer if isinstance(answer, Restored) else restored(text, answer.edits)
        return restored(text, edits_between(text, str(new), self.code.name))


def _is_list(value: object) -> bool:
    """Arrays, Series and generators are. Iterating over the others would give something else."""
    is_table = hasattr(value, "columns")
    return isinstance(value, Iterable) and not (
        is_table or isinstance(value, str | bytes | Mapping | Set)
    )
