"""A user's definition as a Corpus, from their TOML file or from a stored manifest."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from veilbench.builders.corpus import Corpus
from veilbench.builders.custom.definition import Definition, read_definition, stored_definition
from veilbench.builders.custom.rows import configs_of, generate, generate_disguised
from veilbench.cards.content import CardContent
from veilbench.cards.licences import licence_fault
from veilbench.errors import VeilbenchError
from veilbench.validation import checks

DEFINITION = "definition"

_MASKED = "E-mail addresses, handles and links are replaced by `<user>` and `<url>`."
_KEPT = "E-mail addresses, handles and links stand as in the source."
_NOT_ASSESSED = "The texts were not otherwise assessed, and may name or identify people."

logger = logging.getLogger(__name__)


def defined_corpus(path: Path) -> Corpus:
    definition = read_definition(path)
    if fault := licence_fault(definition.licence):
        logger.warning("%s Until then, %s cannot be published.", fault, definition.name)
    file = path.parent / definition.file
    # The file's folder stays out of the manifest, which is published.
    parameters = {DEFINITION: definition.model_dump(mode="json") | {"file": file.name}}
    corpus = _corpus(definition, parameters, lambda *_: _existing(file, "Correct `file`"))
    return replace(corpus, generate=partial(generate_disguised, definition))


def stored_corpus(parameters: Mapping[str, Any]) -> Corpus:
    def find_source(name: str, mirror: Path | None) -> Path:
        remedy = f"Pass the folder that holds {name} as --sources"
        return _existing((mirror or Path()) / name, remedy)

    return _corpus(stored_definition(parameters[DEFINITION]), parameters, find_source)


def _existing(path: Path, remedy: str) -> Path:
    if not path.is_file():
        raise VeilbenchError(f"There is no file {path}. {remedy}.")
    return path


def _corpus(
    definition: Definition,
    parameters: Mapping[str, Any],
    find_source: Callable[[str, Path | None], Path],
) -> Corpus:
    configs = configs_of(definition)
    languages = {recipe.language for recipe in definition.recipes_by_config().values()}
    addresses = _KEPT if definition.keep_addresses else _MASKED
    return Corpus(
        name=definition.name,
        version=definition.version,
        configs=tuple(configs.values()),
        sources=(Path(definition.file).name,),
        parameters=parameters,
        generate=partial(generate, definition),
        checks=(
            partial(checks.edits_replay, original="original", text="text", edits="edits"),
            partial(checks.splits_disjoint, columns=("original",)),
            partial(
                checks.configs_aligned, configs=list(configs), columns=("id", "original", "label")
            ),
        ),
        card=lambda _: CardContent(
            title=definition.name,
            summary=definition.summary,
            languages=tuple(sorted(languages)),
            licence=definition.licence,
            personal_data=f"{addresses} {definition.personal_data or _NOT_ASSESSED}",
            bias=definition.bias,
        ),
        has_sample=False,
        find_source=find_source,
    )
