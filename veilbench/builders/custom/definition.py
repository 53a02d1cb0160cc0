"""The TOML file that defines a user's corpus."""

import re
import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from veilbench.errors import VeilbenchError, unknown_name
from veilbench.files.options import ReadOptions
from veilbench.obfuscation.recipe import Recipe
from veilbench.obfuscation.recipes import RECIPES
from veilbench.storage.manifest import MANIFEST_FILE

CLEAN = "clean"
_READ_OPTIONS = {"format", "encoding", "delimiter", "quotes", "skip_lines", "sheet"}


class OwnRecipe(BaseModel):
    """What a TOML recipe says. The manifest holds this, so a release verifies without the file."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    techniques: list[dict[str, float]]
    language: str
    rate: float | None
    abbreviations: float
    description: str


class Definition(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")
    version: str = Field(default="1.0.0", pattern=r"^[0-9]+\.[0-9]+\.[0-9]+$")
    file: str
    recipes: tuple[str | OwnRecipe, ...] = Field(min_length=1)
    text_column: str | None = None
    label_column: str | None = None
    id_column: str | None = None
    toxic_values: tuple[str | int, ...] = ()
    format: str | None = None
    encoding: str = "utf-8"
    delimiter: str | None = None
    quotes: bool | None = None
    skip_lines: int = 0
    sheet: str | None = None
    keep_addresses: bool = False
    rate: float | None = Field(default=None, gt=0, le=1)
    test_share: float = Field(default=0.2, gt=0, lt=1)
    summary: str = ""
    licence: str = "unknown"
    personal_data: str = ""
    bias: str = ""

    def read_options(self) -> ReadOptions:
        return ReadOptions(**self.model_dump(include=_READ_OPTIONS))

    def recipes_by_config(self) -> dict[str, Recipe]:
        """`en/mixed` gives the config `en_mixed`."""
        recipes: dict[str, Recipe] = {}
        for recipe in map(_recipe, self.recipes):
            config = re.sub(r"[^A-Za-z0-9]+", "_", recipe.name).strip("_")
            if config in ("", CLEAN) or recipes.setdefault(config, recipe) != recipe:
                raise VeilbenchError(
                    f"The recipe {recipe.name!r} cannot have the config {config!r}. "
                    "Give it a `name` of its own, in Latin letters."
                )
        return recipes


def _recipe(entry: str | OwnRecipe) -> Recipe:
    if isinstance(entry, OwnRecipe):
        return Recipe(**entry.model_dump())
    # Only names: a manifest may come from anyone, so it never leads to a file or to code.
    if entry not in RECIPES:
        raise unknown_name("recipe", entry, RECIPES)
    return RECIPES[entry]


def read_definition(path: Path) -> Definition:
    try:
        definition = _parse(tomllib.loads(path.read_text("utf-8-sig")), path)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise VeilbenchError(f"{path} is not TOML in UTF-8 ({error}). Correct it.") from error
    recipes = tuple(
        _own_recipe(path.parent / str(entry)) if str(entry).lower().endswith(".toml") else entry
        for entry in definition.recipes
    )
    return definition.model_copy(update={"recipes": recipes})


def _own_recipe(path: Path) -> OwnRecipe:
    fields = dict(vars(Recipe.from_toml(path)))
    return OwnRecipe(techniques=list(map(dict, fields.pop("policies"))), **fields)


def stored_definition(fields: Any) -> Definition:
    """A manifest's definition. veilbench 1.0 masked nothing, and read a table in a .txt file."""
    if isinstance(fields, dict) and "keep_addresses" not in fields:
        in_txt = ".txt" in Path(str(fields.get("file")).lower()).suffixes
        fields = fields | {"keep_addresses": True, "format": "csv" if in_txt else None}
    return _parse(fields, MANIFEST_FILE)


def _parse(fields: object, origin: object) -> Definition:
    try:
        return Definition.model_validate(fields)
    except ValidationError as error:
        faults = "; ".join(
            ": ".join([*map(str, fault["loc"][:1]), fault["msg"]]) for fault in error.errors()
        )
        keys = ", ".join(Definition.model_fields)
        raise VeilbenchError(f"{origin}: {faults}. The keys are {keys}.") from error
