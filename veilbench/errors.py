"""The one exception that users are meant to read, and helpers for its commonest causes."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec
from numbers import Real
from typing import Any

_LISTED = 40


class VeilbenchError(ValueError):
    """A problem that the user can fix. The message names the cause and the remedy."""


def unknown_name(kind: str, name: object, choices: Iterable[str]) -> VeilbenchError:
    known = list(choices)
    close = get_close_matches(str(name), known, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return VeilbenchError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(known)}.")


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def checked_share(name: str, value: Any) -> float:
    if not is_number(value) or not 0 <= value <= 1:
        raise VeilbenchError(f"{name} must be a number from 0 to 1, such as 0.3, not {value!r}.")
    return float(value)


def listed(values: Iterable[object]) -> str:
    """Values for a message, cut short because a misread file can make them huge."""
    shown = [repr(value)[:60] for value in values]
    more = f" and {len(shown) - _LISTED} more" if len(shown) > _LISTED else ""
    return ", ".join(shown[:_LISTED]) + more


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Stop with the install line if one of the top-level `modules` is missing."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise VeilbenchError(
            f"{purpose} needs {', '.join(missing)}, from the '{extra}' extra. "
            f'In a clone of veilbench, run: pip install ".[{extra}]"'
        )
