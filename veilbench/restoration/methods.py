"""The table of restoration methods. A method is imported when it is first used."""

from collections.abc import Sequence
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from veilbench.errors import VeilbenchError, unknown_name
from veilbench.restoration.restorer import ENGINES, Restorer
from veilbench.text.edits import EditedText

if TYPE_CHECKING:
    from veilbench.models.generation.llm import LLM


@runtime_checkable
class BatchRestorer(Protocol):
    """What `restore` takes in place of a name: one result per text, in the same order."""

    def restore_batch(self, texts: Sequence[str]) -> Sequence[EditedText]: ...


class Method(NamedTuple):
    """`home` is `module:name` under this package: a `BatchRestorer`, or a function of one text.

    With `needs_llm`, that function returns the text's prompt.
    """

    summary: str
    home: str
    needs_llm: bool = False


METHODS = {
    "en": Method(
        "English: leetspeak, masking, spacing, respellings and look-alike characters",
        "",
    ),
    "homoglyph": Method(
        "English written with look-alike characters from other scripts",
        "",
    ),
    "ko": Method("Korean: the 17 KOTOX rules", ""),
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


def resolve_method(method: str | BatchRestorer, llm: "LLM | None" = None) -> BatchRestorer:
    if llm is not None:
        return _with_llm(method, llm)
    if isinstance(method, str):
        return _load(method)
    if not isinstance(method, BatchRestorer):
        raise VeilbenchError(
            f"method must be a name ({', '.join(METHODS)}) or an object with a "
            f"restore_batch(texts) method, not {type(method).__name__}."
        )
    return method


@cache
def _load(name: str) -> BatchRestorer:
    if name not in METHODS:
        raise unknown_name("method", name, METHODS)
    if METHODS[name].needs_llm:
        raise VeilbenchError(
            f"The method {name!r} needs a language model. Name one with --llm MODEL, "
            "or in Python pass llm=veilbench.LLM(...)."
        )
    if name in ENGINES:
        return Restorer(name)
    baseline: BatchRestorer = resolve_name(f"{__package__}.{METHODS[name].home}")
    return baseline


def _with_llm(method: str | BatchRestorer, llm: "LLM") -> BatchRestorer:
    from veilbench.restoration.llm.restorer import LLMRestorer

    choices = [name for name, entry in METHODS.items() if entry.needs_llm]
    if not isinstance(method, str) or method not in choices:
        raise unknown_name("method for a language model", method, choices)
    return LLMRestorer(method, resolve_name(f"{__package__}.{METHODS[method].home}"), llm)
