"""The TOML file that defines a user's corpus."""

import tomllib
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from veilbench.errors import VeilbenchError


class Definition(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")
    version: str = Field(default="1.0.0", pattern=r"^[0-9]+\.[0-9]+\.[0-9]+$")
    file: str
    recipes: tuple[str, ...] = Field(min_length=1)
    text_column: str | None = None
    label_column: str | None = None
    id_column: str | None = None
    toxic_values: tuple[str | int, ...] = ()
    encoding: str = "utf-8"
    rate: float | None = Field(default=None, gt=0, le=1)
    test_share: float = Field(default=0.2, gt=0, lt=1)
    summary: str = ""
    licence: str = "unknown"
    personal_data: str = ""
    bias: str = ""


def parse_definition(fields: object, origin: object) -> Definition:
    try:
        return Definition.model_validate(fields)
    except ValidationError as error:
        faults = "; ".join(
            ": ".join([*map(str, fault["loc"][:1]), fault["msg"]]) for fault in error.errors()
        )
        keys = ", ".join(Definition.model_fields)
        raise VeilbenchError(f"{origin}: {faults}. The keys are {keys}.") from error


def read_definition(path: Path) -> Definition:
    try:
        return parse_definition(tomllib.loads(path.read_text("utf-8-sig")), path)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise VeilbenchError(f"{path} is not TOML in UTF-8 ({error}). Correct it.") from error
