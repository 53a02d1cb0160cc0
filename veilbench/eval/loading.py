"""Turn what a user gave for `--classifier`, `--method` and `--recipe` into named systems."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from veilbench.errors import VeilbenchError
from veilbench.eval.own_systems import OwnRestorer, stopping_the_run
from veilbench.eval.profiles import PROFILES
from veilbench.restoration.api import restore_batch
from veilbench.restoration.methods import METHODS, resolve_method
from veilbench.results import folder
from veilbench.results.folder import read_results
from veilbench.results.staleness import method_stamp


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


def own_restorer(given: Named, names: Names) -> OwnRestorer:
    method = resolve_method(given.spec)
    name = names.claim(given.chosen_name or given.spec, built_in=not given.chosen_name)

    def restore(texts: Sequence[str]) -> list[str]:
        with stopping_the_run():
            return [result.text for result in restore_batch(texts, method)]

    return OwnRestorer(name, method_stamp(given.spec), given.argument(given.spec), restore)
