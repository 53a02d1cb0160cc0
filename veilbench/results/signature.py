"""The settings behind a figure, in the form that sacrebleu made usual."""

from collections.abc import Mapping


class Signature:
    """Prints as `name:value|name:value`, less empty settings. `a + b` has the settings of both.

    Stored predictions and cached weights are found by this text, so its form must not change.
    """

    def __init__(self, settings: Mapping[str, object] | None = None) -> None:
        self._settings = {name: value for name, value in (settings or {}).items() if value}

    def __add__(self, other: "Signature") -> "Signature":
        return Signature(self._settings | other._settings)

    def __str__(self) -> str:
        return "|".join(f"{name}:{_text(value)}" for name, value in self._settings.items())


def _text(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
