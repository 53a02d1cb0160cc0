"""What the user asked `veilbench eval` for."""

import json
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from veilbench.eval.annotated import Annotated
    from veilbench.models.generation.llm import LLM


@dataclass(frozen=True)
class Options:
    release: str
    out: Path
    profile: str | None = None
    models: tuple[str, ...] = ()
    """Run these in place of the profile's models."""
    baselines_only: bool = False
    epochs: int | None = None
    seeds: tuple[int, ...] = ()
    training_sets: tuple[str, ...] = ()
    """Train pretrained models on these sets alone."""
    toxic_labels: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    """More `restore` methods to compare in the homoglyph tables."""
    annotated: "Annotated | None" = None
    generated_rows: int | None = None
    llm: "LLM | None" = None


def public_name(source: str) -> str:
    """A Hub id as it is, and a folder by its last part: results hold no paths."""
    path = Path(source)
    return path.resolve().name if path.is_absolute() or path.is_dir() else source


def command(table: str, *arguments: str) -> str:
    """The command that runs `table`, for notes and records, with no path of this machine."""
    return shlex.join(["veilbench", "eval", table, *arguments])


def recorded_command(table: str, profile: str, options: Options) -> str:
    llm = options.llm
    endpoint = llm.endpoint if llm else None
    given: dict[str, Iterable[object]] = {
        "--profile": [profile],
        "--model": map(public_name, options.models),
        "--epochs": [options.epochs],
        "--seed": options.seeds,
        "--trained-on": options.training_sets,
        "--toxic-label": options.toxic_labels,
        "--method": options.methods,
        "--annotated": [options.annotated and "FILE"],
        "--generated-rows": [options.generated_rows],
        "--llm": [llm and public_name(llm.model)],
        # A private server's address does not belong in results that get shared.
        "--endpoint": [endpoint and (endpoint.url if endpoint.is_openai else "URL")],
        "--fields": [json.dumps(endpoint.fields) if endpoint and endpoint.fields else None],
        "--adapter": [llm and llm.adapter and "DIR"],
    }
    arguments = [
        word
        for flag, values in given.items()
        for value in values
        if value is not None
        for word in (flag, str(value))
    ]
    arguments += ["--trust-remote-code"] * bool(llm and llm.trust_remote_code)
    return command(table, *arguments, *["--baselines-only"] * options.baselines_only)
