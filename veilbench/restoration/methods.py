"""The table of restoration methods, and how a name, a spec or an object becomes one."""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from veilbench.errors import VeilbenchError, unknown_name
from veilbench.restoration.engine import Restored
from veilbench.restoration.restorer import ENGINES, Restorer

if TYPE_CHECKING:
    from veilbench.models.generation.llm import LLM


class BatchRestorer(Protocol):
    """One result for each text, in the same order."""

    @property
    def name(self) -> str: ...

    def restore_batch(self, texts: Sequence[str]) -> list[Restored]: ...


class _HasBatchMethod(Protocol):
    def restore_batch(self, texts: list[str], /) -> Iterable[Any]: ...


MethodLike: TypeAlias = str | PathLike[str] | _HasBatchMethod | Callable[[list[str]], Iterable[Any]]
"""A name, `file.py:name`, `module:name`, a `Restorer`, or a user's function or object."""


class Method(NamedTuple):
    """`home` is `module:name` under this package: an engine's loader, a baseline, or a prompt."""

    summary: str
    home: str
    needs_llm: bool = False


METHODS = {
    **{name: Method(engine.summary, engine.home) for name, engine in ENGINES.items()},
    "llm-direct": Method(
        "an LLM replaces look-alike characters", "llm.homoglyphs:direct_prompt", needs_llm=True
    ),
    "llm-indirect": Method(
        "an LLM fills in blanks left for non-Latin characters",
        "llm.homoglyphs:indirect_prompt",
        needs_llm=True,
    ),
    "llm-ko": Method(
        "an LLM rewrites disguised Korean", "llm.korean:deobfuscation_prompt", needs_llm=True
    ),
    "llm-ko-sanitise": Method(
        "an LLM rewrites disguised Korean abuse as neutral Korean",
        "llm.korean:sanitisation_prompt",
        needs_llm=True,
    ),
    "unidecode": Method("baseline: Unidecode", "baselines:UNIDECODE"),
    "cyrtranslit": Method("baseline: cyrtranslit", "baselines:CYRTRANSLIT"),
    "disarm": Method("baseline: disarm's normalize_confusables", "baselines:DISARM"),
    "decancer": Method("baseline: decancer, keeping capitals", "baselines:DECANCER"),
    "nfc": Method("baseline: Unicode NFC", "baselines:NFC"),
    "nfkd": Method("baseline: Unicode NFKD", "baselines:NFKD"),
    "none": Method("baseline: no change", "baselines:NONE"),
}
_WITH_DEFAULTS = {name: Restorer(name) for name in ENGINES}


def resolve_method(method: MethodLike, llm: "LLM | None" = None) -> BatchRestorer:
    """A user's file is run anew each time, so keep the result for repeated use."""
    if llm is not None:
        return _with_llm(method, llm)
    if isinstance(method, Restorer):
        return method
    if isinstance(method, str) and method in METHODS:
        return _WITH_DEFAULTS.get(method) or _baseline(method)
    return _users(method)


def method_name(method: MethodLike) -> str:
    """What a table or a report calls the method."""
    if isinstance(method, str):
        return method if method in METHODS else method.replace("\\", "/").rpartition("/")[2]
    return resolve_method(method).name


def _baseline(name: str) -> BatchRestorer:
    if METHODS[name].needs_llm:
        raise VeilbenchError(
            f"The method {name!r} needs a language model. Name one with --llm MODEL, "
            "or in Python pass llm=veilbench.LLM(...)."
        )
    baseline: BatchRestorer = resolve_name(f"{__package__}.{METHODS[name].home}")
    return baseline


def _users(method: MethodLike) -> BatchRestorer:
    from veilbench.restoration.baselines import Baseline
    from veilbench.restoration.user_restorer import UserRestorer
    from veilbench.user_code import load_user_code, names_user_code

    if isinstance(method, UserRestorer | Baseline):
        return method
    if isinstance(method, str | PathLike) and not names_user_code(method):
        raise unknown_name("method", str(method), [*METHODS, "or your own as file.py:function"])
    return UserRestorer(load_user_code(method))


def _with_llm(method: MethodLike, llm: "LLM") -> BatchRestorer:
    from veilbench.restoration.llm.restorer import LLMRestorer

    choices = [name for name, entry in METHODS.items() if entry.needs_llm]
    if not isinstance(method, str) or method not in choices:
        raise unknown_name("method for a language model", method, choices)
    return LLMRestorer(method, resolve_name(f"{__package__}.{METHODS[method].home}"), llm)
