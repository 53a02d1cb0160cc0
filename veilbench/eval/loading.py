"""Turn what a user gave for `--classifier`, `--method` and `--recipe` into named systems."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np

from veilbench.errors import VeilbenchError
from veilbench.eval.metrics import Floats
from veilbench.eval.options import public_name
from veilbench.eval.own_systems import OwnClassifier, OwnRecipe, OwnRestorer, stopping_the_run
from veilbench.eval.profiles import PROFILES
from veilbench.models.user_classifier import load_user_classifier
from veilbench.obfuscation.recipes import RECIPES, resolve_recipe
from veilbench.restoration.api import restore_batch
from veilbench.restoration.fingerprint import fingerprint
from veilbench.restoration.methods import METHODS, method_name, resolve_method
from veilbench.results import folder
from veilbench.results.folder import read_results
from veilbench.results.signature import Signature
from veilbench.results.staleness import method_stamp
from veilbench.user_code import load_user_code, names_user_code


class Named(NamedTuple):
    """One value of an option."""

    spec: Any
    chosen_name: str | None

    def argument(self, shown: str) -> str:
        return f"{self.chosen_name}={shown}" if self.chosen_name else shown


def named(given: Any) -> Iterator[Named]:
    """`given` is one system, a list, or a mapping from names. A string may be `NAME=SPEC`."""
    if isinstance(given, Mapping):
        yield from (Named(spec, str(name)) for name, spec in given.items())
        return
    for spec in as_tuple(given):
        name, _, rest = spec.partition("=") if isinstance(spec, str) else ("", "", "")
        # Checkpoints are often saved under names such as runs/lr=0.1.
        is_path = name and rest and (Path(spec).exists() or Path(spec.rpartition(":")[0]).is_file())
        yield Named(rest, name) if name and rest and not is_path else Named(spec, None)


def as_tuple(given: Any) -> tuple[Any, ...]:
    return () if given is None else tuple(given) if isinstance(given, list | tuple) else (given,)


class Names:
    """Hands out the names of rows and columns, so that no system is taken for another."""

    def __init__(self) -> None:
        self._given: set[str] = set()

    @cached_property
    def _reserved(self) -> set[str]:
        cells = read_results(folder.REFERENCE).cells
        protocols = [p for profile in PROFILES.values() for p in profile.protocols.values()]
        models = {model.name for protocol in protocols for model in protocol.models}
        return {c.row for c in cells} | {c.column for c in cells} | models | set(METHODS)

    def claim(self, wanted: str, *, built_in: bool = False) -> str:
        name = " ".join(wanted.split())
        name += " (yours)" * (name in self._reserved and not built_in)
        if name in self._given:
            raise VeilbenchError(f"Two systems are called {name}. Name each one, as NAME=SPEC.")
        self._given.add(name)
        return name


def own_classifier(given: Named, names: Names, toxic_labels: Sequence[str]) -> OwnClassifier:
    model = load_user_classifier(given.spec, toxic_labels or None)
    is_checkpoint = isinstance(given.spec, str | Path) and not names_user_code(given.spec)
    shown = public_name(str(given.spec)) if is_checkpoint else model.name
    name = names.claim(given.chosen_name or shown)

    def scored(texts: Sequence[str]) -> tuple[list[float], bool]:
        before = model.truncated
        with stopping_the_run():
            return model.score(texts), model.truncated > before

    def score(texts: Sequence[str]) -> tuple[Floats, list[bool]]:
        probabilities, any_cut = scored(texts)
        return np.array(probabilities), [any_cut and scored([text])[1] for text in texts]

    # A function may ask a service or read anything, so its answers last for one run only.
    version = model.fingerprint if is_checkpoint else uuid4().hex
    stamp, signature = f"{name}@{model.fingerprint[:12]}", Signature({"toxic": toxic_labels})
    return OwnClassifier(name, stamp, given.argument(shown), score, version, signature)


def own_restorer(given: Named, names: Names) -> OwnRestorer:
    method, shown = resolve_method(given.spec), method_name(given.spec)
    is_ours = isinstance(given.spec, str) and given.spec in METHODS
    name = names.claim(given.chosen_name or shown, built_in=is_ours and not given.chosen_name)

    def restore(texts: Sequence[str]) -> list[str]:
        with stopping_the_run():
            return [result.text for result in restore_batch(texts, method)]

    stamp = method_stamp(given.spec) if is_ours else f"{name}@{fingerprint(method)[:12]}"
    return OwnRestorer(name, stamp, given.argument(shown), restore)


def own_recipe(given: Named, names: Names) -> OwnRecipe:
    recipe = resolve_recipe(given.spec)
    name = names.claim(given.chosen_name or recipe.name)
    is_file = isinstance(given.spec, str | Path) and given.spec not in RECIPES
    shown = Path(given.spec).name if is_file else recipe.name
    stamp = f"{name}@{load_user_code(recipe).fingerprint[:12]}"
    return OwnRecipe(name, stamp, given.argument(shown), recipe)
