from functools import partial
from pathlib import Path

from veilbench.builders.corpus import Corpus
from veilbench.builders.custom.definition import Definition
from veilbench.builders.custom.rows import configs_by_recipe, generate
from veilbench.cards.content import CardContent
from veilbench.errors import VeilbenchError, unknown_name
from veilbench.obfuscation.recipes import RECIPES
from veilbench.validation import checks

DEFINITION = "definition"


def custom_corpus(definition: Definition, folder: Path | None = None) -> Corpus:
    """`folder` holds the TOML file. The manifest keeps the definition, less the file's folder."""
    for recipe in definition.recipes:
        if recipe not in RECIPES:
            raise unknown_name("recipe", recipe, RECIPES)
    file = Path(definition.file)
    configs = tuple(configs_by_recipe(definition).values())

    def find_source(name: str, mirror: Path | None) -> Path:
        path = folder / file if folder else (mirror or Path()) / name
        if not path.is_file():
            remedy = (
                "Correct `file`" if folder else f"Pass the folder that holds {name} as --sources"
            )
            raise VeilbenchError(f"There is no file {path}. {remedy}.")
        return path

    return Corpus(
        name=definition.name,
        version=definition.version,
        configs=configs,
        sources=(file.name,),
        parameters={DEFINITION: definition.model_dump(mode="json") | {"file": file.name}},
        generate=partial(generate, definition),
        checks=(
            partial(checks.edits_replay, original="original", text="text", edits="edits"),
            partial(checks.splits_disjoint, columns=("original",)),
            partial(
                checks.configs_aligned,
                configs=[config.name for config in configs],
                columns=("id", "original", "label"),
            ),
        ),
        card=lambda _: CardContent(
            title=definition.name,
            summary=definition.summary,
            languages=tuple(sorted({recipe.partition("/")[0] for recipe in definition.recipes})),
            licence=definition.licence,
            personal_data=definition.personal_data,
            bias=definition.bias,
        ),
        has_sample=False,
        find_source=find_source,
    )
