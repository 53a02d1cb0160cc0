"""The restorers that a table compares: its own choice, and the user's."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from typing import Any, NamedTuple, TypeAlias

from veilbench.eval.context import Context
from veilbench.eval.labelled import RESTORED, RESTORED_BY, Labelled
from veilbench.restoration.api import restore_batch
from veilbench.results.signature import Signature
from veilbench.results.staleness import method_stamp

Restore: TypeAlias = Callable[[Sequence[str]], list[str]]

# Methods that are other people's work, and the package whose version decides their output.
_PACKAGES = {
    "unidecode": "Unidecode",
    "cyrtranslit": "cyrtranslit",
    "disarm": "disarm",
    "decancer": "decancer-py",
}
_IN_PYTHON = ("none", "nfc", "nfkd")


class Peer(NamedTuple):
    """Another package's function of one text, where `restore` has no method for it."""

    package: str
    restore: Callable[[str], str]


class NamedRestorer(NamedTuple):
    name: str
    restore: Restore
    fields: dict[str, Any]
    """For each cell that scores its output, so that the cell says what restored its text."""


def restorers(
    context: Context, reference: Mapping[str, str | Peer], *, new_rows: bool = False
) -> Iterator[NamedRestorer]:
    """Those of `reference`, which maps a row or column to a method, and then the user's.

    The first are left out when stored figures stand in for them. `new_rows` says that none can,
    as on text under the user's recipe.
    """
    if new_rows or not context.uses_stored:
        for name, method in reference.items():
            if found := _reference_restorer(context, name, method):
                yield found
    for own in context.options.restorers:
        fields = {"restorer": own.stamp, "origin": "your restorer"}
        yield NamedRestorer(own.name, partial(_once, context, own.stamp, own.restore), fields)


def restored_sets(context: Context, tests: Sequence[Labelled], method: str) -> list[Labelled]:
    """Test sets after our `method`, as `NAME, restored`, and after each restorer of the user's."""
    return [
        rows.rewritten(rows.name + suffix, restorer.restore(rows.texts), restorer.fields)
        for restorer in restorers(context, {"": method}, new_rows=True)
        for suffix in [RESTORED_BY + restorer.name if restorer.name else RESTORED]
        for rows in tests
    ]


def _reference_restorer(context: Context, name: str, method: str | Peer) -> NamedRestorer | None:
    """None for one that this run leaves out."""
    package = method.package if isinstance(method, Peer) else _PACKAGES.get(method)
    try:
        signature = Signature({package: version(package)} if package else {})
    except PackageNotFoundError:
        context.warn(f"{name} is left out. To run it: pip install {package}")
        return None
    if isinstance(method, Peer):
        stamp, restore = method.package, partial(_one_by_one, method.restore)
    else:
        stamp = method if package or method in _IN_PYTHON else method_stamp(method)
        restore = partial(_by_method, method)
    only = context.options.only_methods
    if only is not None and method not in only:
        return None
    fields = {"restorer": stamp, "signature": signature}
    return NamedRestorer(name, partial(_once, context, method, restore), fields)


def _one_by_one(restore: Callable[[str], str], texts: Sequence[str]) -> list[str]:
    return list(map(restore, texts))


def _by_method(method: str, texts: Sequence[str]) -> list[str]:
    return [result.text for result in restore_batch(texts, method)]


def _once(context: Context, key: object, restore: Restore, texts: Sequence[str]) -> list[str]:
    """A text is restored once in a run, however many tables hold it."""
    known = context.restored.setdefault(key, {})
    if new := [text for text in dict.fromkeys(texts) if text not in known]:
        known.update(zip(new, restore(new), strict=True))
    return [known[text] for text in texts]
