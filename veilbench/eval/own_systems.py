"""A user's classifiers, restorers and recipes, under the names that the tables show."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from veilbench.errors import VeilbenchError
from veilbench.eval.metrics import Floats
from veilbench.obfuscation.recipe import Recipe
from veilbench.results.signature import Signature


class OwnSystemFailed(VeilbenchError):
    """The user's own code gave no usable answer. It would fail in every table, so the run stops."""


@contextmanager
def stopping_the_run() -> Iterator[None]:
    try:
        yield
    except VeilbenchError as error:
        raise OwnSystemFailed(str(error)) from error


class OwnClassifier(NamedTuple):
    name: str
    stamp: str
    """`name@fingerprint`, which changes when the user edits the system."""
    argument: str
    """How the recorded command names it, with no path of this machine."""
    score: Callable[[Sequence[str]], tuple[Floats, Sequence[bool]]]
    """Each text's probability of being toxic, and whether it was truncated."""
    version: str
    """Stored predictions are reused while this is unchanged."""
    signature: Signature


class OwnRestorer(NamedTuple):
    name: str
    stamp: str
    argument: str
    restore: Callable[[Sequence[str]], list[str]]


class OwnRecipe(NamedTuple):
    name: str
    stamp: str
    argument: str
    recipe: Recipe
