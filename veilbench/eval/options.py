"""What the user asked `veilbench eval` for."""

import json
import shlex
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from veilbench.eval.annotated import Annotated
from veilbench.eval.own_prompts import OwnPrompt
from veilbench.eval.own_systems import OwnClassifier, OwnRecipe, OwnRestorer

if TYPE_CHECKING:
    from veilbench.models.generation.llm import LLM

PREDICTIONS = "--predictions "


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
    classifiers: tuple[OwnClassifier, ...] = ()
    restorers: tuple[OwnRestorer, ...] = ()
    recipes: tuple[OwnRecipe, ...] = ()
    annotated: Annotated | None = None
    generated_rows: int | None = None
    llm: "LLM | None" = None
    prompts: tuple[OwnPrompt, ...] = ()
    may_train: bool = True
    """If not, a model is used only where its predictions or its weights were kept."""
    only_methods: frozenset[str] | None = None
    """Leave out every reference restorer but these."""

    @property
    def own_systems(self) -> tuple[OwnClassifier | OwnRestorer | OwnRecipe, ...]:
        return *self.classifiers, *self.restorers, *self.recipes

    def given(self) -> dict[str, list[str]]:
        """The options that only some tables take, with their values as results record them."""
        values: dict[str, Iterable[object]] = {
            "--classifier": [own.argument for own in self.classifiers],
            "--model": map(public_name, self.models),
            "--epochs": [self.epochs],
            "--seed": self.seeds,
            "--trained-on": self.training_sets,
            "--toxic-label": self.toxic_labels,
            "--method": [own.argument for own in self.restorers],
            "--recipe": [own.argument for own in self.recipes],
            "--annotated": [self.annotated and "FILE"],
            "--generated-rows": [self.generated_rows],
            "--llm": [self.llm and public_name(self.llm.model)],
            "--prompt": [own.argument for own in self.prompts],
        }
        found = {flag: [str(v) for v in own if v is not None] for flag, own in values.items()}
        return {flag: words for flag, words in found.items() if words}


def public_name(source: str) -> str:
    """A Hub id as it is, and a folder by its last part: results hold no paths."""
    path = Path(source)
    return path.resolve().name if path.is_absolute() or path.is_dir() else source


def model_stamp(source: str, revision: str) -> str:
    return f"{public_name(source)}@{revision[:12]}"


def command(table: str, *arguments: str) -> str:
    """The command that runs `table`, for notes and records, with no path of this machine."""
    return shlex.join(["veilbench", "eval", table, *arguments])


def recorded_command(
    table: str, profile: str, options: Options, takes: Container[str] | None = None
) -> str:
    """The command that repeats this run of one table, less the options that it does not take."""
    given = {flag: v for flag, v in options.given().items() if takes is None or flag in takes}
    arguments = ["--profile", profile]
    for flag, values in given.items():
        for value in values:
            # A system that came as a file of predictions brings its own flag.
            arguments += value.split(" ", 1) if value.startswith(PREDICTIONS) else [flag, value]
    if options.llm and "--llm" in given:
        arguments += _llm_arguments(options.llm)
    return command(table, *arguments, *["--baselines-only"] * options.baselines_only)


def _llm_arguments(llm: "LLM") -> Iterator[str]:
    if endpoint := llm.endpoint:
        # A private server's address does not belong in results that get shared.
        yield from ("--endpoint", endpoint.url if endpoint.is_openai else "URL")
        if endpoint.fields:
            yield from ("--fields", json.dumps(endpoint.fields))
    if llm.adapter:
        yield from ("--adapter", "DIR")
    if llm.trust_remote_code:
        yield "--trust-remote-code"
