"""The restorers that stand in front of the model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from veilbench.errors import VeilbenchError
from veilbench.restoration.api import restore_batch
from veilbench.restoration.engine import Restored, unchanged
from veilbench.restoration.methods import method_name, resolve_method
from veilbench.restoration.restorer import ENGINES, Restorer

_CONFIDENCES = (0.5, 0.7, 0.8, 0.9, 0.95, 0.99)


@dataclass(frozen=True)
class Defence:
    name: str
    restorers: dict[str, Any]
    """By language. A row in a language that has none is left as it is."""
    min_confidence: float | None
    """None for a restorer that does not say how sure it is."""

    @property
    def stricter_confidences(self) -> tuple[float, ...]:
        least = 1.0 if self.min_confidence is None else self.min_confidence
        return tuple(level for level in _CONFIDENCES if level > least)

    def restore(self, texts: Sequence[str], languages: Sequence[str]) -> list[Restored]:
        by_language: defaultdict[str, dict[str, Restored]] = defaultdict(dict)
        for text, code in zip(texts, languages, strict=True):
            by_language[code][text] = unchanged(text)
        for code, results in by_language.items():
            if code in self.restorers:
                distinct = list(results)
                restored = restore_batch(distinct, self.restorers[code])
                results.update(zip(distinct, restored, strict=True))
        return [by_language[code][text] for text, code in zip(texts, languages, strict=True)]


def make_defence(
    restore: Any, min_confidence: float | None, languages: Sequence[str]
) -> Defence | None:
    """`restore` is True for each language's own restorer, False for none, or any method."""
    is_ours = restore is True or (isinstance(restore, str) and restore in ENGINES)
    if min_confidence is not None and not is_ours:
        raise VeilbenchError(
            "--min-confidence is for veilbench's own restorers, chosen by name or by language. "
            "Leave it out, or set it on the Restorer that you pass."
        )
    if restore is False or restore is None:
        return None
    if not is_ours:
        method = resolve_method(restore)
        least = method.min_confidence if isinstance(method, Restorer) else None
        return Defence(method_name(restore), dict.fromkeys(languages, method), least)
    least = min_confidence or 0.0
    names = {code: code if restore is True else restore for code in languages}
    restorers = {
        code: Restorer(name, min_confidence=least)
        for code, name in names.items()
        if name in ENGINES
    }
    name = "+".join(dict.fromkeys(names[code] for code in restorers))
    return Defence(name, restorers, least) if restorers else None
