"""An LLM's renderings of single words for rules 12 and 14, kept so that a build needs no model."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from veilbench.errors import VeilbenchError


class RenderingsLock(BaseModel):
    format: Literal[1] = 1
    model: str
    revision: str | None
    """None for an endpoint, which does not say which weights it serves."""
    renderings: dict[int, dict[str, list[str]]]
    """Rule number -> word -> alternatives. A rule skips the words that it lacks."""


def read_renderings(path: Path | None) -> dict[int, dict[str, list[str]]] | None:
    """The generator's `renderings` argument: None, for the built-in rules, without a lock."""
    if path is None:
        return None
    try:
        renderings = RenderingsLock.model_validate_json(path.read_bytes()).renderings
    except ValidationError:
        renderings = {}
    if renderings.keys() != {12, 14}:
        raise VeilbenchError(
            f"{path} is not a kotox lock of format 1. Upgrade veilbench if the lock is newer, "
            "or make it again: veilbench lock kotox"
        )
    return renderings
