"""The table of restoration methods. A method is imported when it is first used."""

from collections.abc import Callable, Sequence
from functools import cache
from pkgutil import resolve_name
from typing import NamedTuple, Protocol, runtime_checkable

from veilbench.errors import VeilbenchError, unknown_name
from veilbench.text.edits import EditedText


@runtime_checkable
class Restorer(Protocol):
    """What `restore` takes in place of a name: one result per text, in the same order."""

    def restore_batch(self, texts: Sequence[str]) -> list[EditedText]: ...


class Method(NamedTuple):
    """`home` is `module:name` under this package: a `Restorer`, or a function of one text."""

    summary: str
    home: str


METHODS = {
    "en": Method(
        "English: leetspeak, masking, spacing, respellings and look-alike characters",
        "english.restorer:restore_english",
    ),
    "homoglyph": Method(
        "English written with look-alike characters from other scripts",
        "homoglyph.restorer:restore_homoglyphs",
    ),
    "ko": Method("Korean: the 17 KOTOX rules", "korean.restorer:restore_korean"),
}


class _OneByOne(NamedTuple):
    restore: Callable[[str], EditedText]

    def restore_batch(self, texts: Sequence[str]) -> list[EditedText]:
        return list(map(self.restore, texts))


def resolve_method(method: str | Restorer) -> Restorer:
    if isinstance(method, str):
        return _load(method)
    if not isinstance(method, Restorer):
        raise VeilbenchError(
            f"method must be a name ({', '.join(METHODS)}) or an object with a "
            f"restore_batch(texts) method, not {type(method).__name__}."
        )
    return method


@cache
def _load(name: str) -> Restorer:
    if name not in METHODS:
        raise unknown_name("method", name, METHODS)
    found = resolve_name(f"{__package__}.{METHODS[name].home}")
    return found if isinstance(found, Restorer) else _OneByOne(found)
