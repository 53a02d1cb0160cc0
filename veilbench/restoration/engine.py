"""What a restorer's engine is given, and what it gives back.

An engine is a function from one text to a `Restored`. Its module has a `load_engine(language,
options)` that reads the tables and returns that function. It makes every edit that it judges
better than leaving the text alone; `Restorer` then applies `min_confidence` and `keep`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from veilbench.text.edits import Edit, EditedText, edited

_new = tuple.__new__  # a NamedTuple's own constructor is Python code, and takes twice as long


@dataclass(frozen=True)
class Options:
    """A `Restorer`'s options, checked. `folder` holds what `fit` wrote; None is what ships."""

    min_confidence: float = 0.0
    keep: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    folder: Path | None = None


class Restored(EditedText):
    """A restored text and its edits. It unpacks and compares as that pair."""

    language: str | None = None
    """The code of the language that the text was read as, if the method has one."""
    failure: str | None = None
    """Why a language model's reply could not be used, such as "refused"."""
    _confidences: tuple[float | None, ...] = ()

    @property
    def confidences(self) -> tuple[float | None, ...]:
        """For each edit, the chance that it is right; None if the method does not say."""
        return self._confidences or (None,) * len(self.edits)

    def at_least(self, original: str, min_confidence: float) -> "Restored":
        """This result for `original`, less the edits whose confidence is lower."""
        return self.only(original, [c is None or c >= min_confidence for c in self.confidences])

    def only(self, original: str, wanted: Sequence[bool]) -> "Restored":
        """This result for `original`, with the edits for which `wanted` is true."""
        if all(wanted):
            return self
        places = [place for place, is_wanted in enumerate(wanted) if is_wanted]
        confidences = self.confidences
        result = restored(
            original, [self.edits[at] for at in places], [confidences[at] for at in places]
        )
        result.language = self.language
        return result

    def __repr__(self) -> str:
        extras = {
            "confidences": self._confidences,
            "language": self.language,
            "failure": self.failure,
        }
        shown = "".join(f", {name}={value!r}" for name, value in extras.items() if value)
        return f"Restored(text={self.text!r}, edits={self.edits!r}{shown})"


Engine: TypeAlias = Callable[[str], Restored]


def unchanged(text: str) -> Restored:
    return _new(Restored, (text, ()))


def restored(
    original: str, edits: Sequence[Edit], confidences: Sequence[float | None] | None = None
) -> Restored:
    """Apply sorted `edits`, each with its confidence."""
    result = _new(Restored, edited(original, edits))
    if confidences is not None:
        if len(confidences) != len(edits):
            raise ValueError(f"{len(confidences)} confidences for {len(edits)} edits")
        # `edited` leaves out leading edits that would make a spreadsheet formula.
        result._confidences = tuple(confidences[len(edits) - len(result.edits) :])
    return result


def failed(text: str, method: str, reason: str) -> Restored:
    """The result when a model's reply is unusable.

    It is empty, since handing back the input would pass a disguised text off as a restored one.
    The edit keeps the replay exact, and carries the reason into files.
    """
    result = Restored("", (Edit(0, len(text), "", (method, reason)),))
    result.failure = reason
    return result
