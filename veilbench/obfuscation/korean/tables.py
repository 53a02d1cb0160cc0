"""The model-written tables in `data/`, as plain dictionaries."""

from importlib.resources import files
from typing import TypeAlias

Alternatives: TypeAlias = dict[str, tuple[str, ...]]


def read_rows(name: str) -> list[list[str]]:
    """The rows of `data/<name>.txt`: fields split at spaces, comment lines left out."""
    lines = (files(__package__) / "data" / f"{name}.txt").read_text("utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


def _read_alternatives(name: str) -> Alternatives:
    return {key: tuple(alternatives) for key, *alternatives in read_rows(name)}


def _read_both_ways(name: str) -> dict[str, str]:
    return {key: value for pair in read_rows(name) for key, value in (pair, pair[::-1])}


LOOKALIKES = _read_alternatives("lookalikes")
LETTER_GLYPHS = _read_alternatives("letter_glyphs")
HANJA = _read_alternatives("hanja")
SOUND_ALIKES = _read_alternatives("sound_alikes")
HALF_TURNS = _read_both_ways("half_turns")
QUARTER_TURNS = _read_both_ways("quarter_turns")
