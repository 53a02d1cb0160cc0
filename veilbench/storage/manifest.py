"""manifest.json: all that made a release and all that it holds, with no time or path."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from veilbench.errors import VeilbenchError

FORMAT = 1
MANIFEST_FILE = "manifest.json"

# A manifest may come from anyone's repository, so its paths must stay inside the release.
RelativePath = Annotated[str, StringConstraints(pattern=r"^\w[\w.+-]*(/\w[\w.+-]*)*$")]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class InputFile(_Record):
    name: str
    sha256: str
    url: str | None = None


class Lock(_Record):
    """`file` is set for a lock that the release carries because it is not the toolkit's own."""

    name: str
    sha256: str
    file: RelativePath | None = None


class Split(_Record):
    rows: int
    content_hash: str
    file: RelativePath


class Manifest(_Record):
    """`files` lists every file of the release but the manifest itself.

    `card_paragraphs` hashes the card as it was built, so that a rebuild can keep later edits.
    """

    format: int = FORMAT
    corpus: Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")]
    data_version: str
    toolkit_version: str
    sample: bool
    seed: int
    parameters: dict[str, Any]
    sources: tuple[InputFile, ...]
    lock: Lock | None
    default_config: str
    configs: dict[str, dict[str, Split]]
    files: tuple[RelativePath, ...]
    card_paragraphs: str = ""

    @property
    def base_version(self) -> str:
        """`1.0.0` for `1.0.0+seed7`."""
        return self.data_version.partition("+")[0]

    @property
    def is_variant(self) -> bool:
        return self.data_version != self.base_version

    def splits(self) -> Iterator[tuple[str, str, Split]]:
        for config, splits in self.configs.items():
            for name, split in splits.items():
                yield config, name, split

    def content_hashes(self) -> dict[str, str]:
        return {f"{config}/{name}": split.content_hash for config, name, split in self.splits()}

    def to_json(self) -> str:
        return self.model_dump_json(indent=2) + "\n"


def parse_manifest(content: bytes, origin: str) -> Manifest:
    try:
        fields = json.loads(content)
        if isinstance(fields, dict) and fields.get("format", FORMAT) != FORMAT:
            raise VeilbenchError(
                f"{origin} has manifest format {fields['format']}, and this veilbench reads format "
                f"{FORMAT}. Install veilbench {fields.get('toolkit_version')} or later."
            )
        return Manifest.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        cause = str(error)
    raise VeilbenchError(f"{origin} is not a veilbench manifest ({cause}). Build it again.")


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_FILE
    if path.is_file():
        return parse_manifest(path.read_bytes(), str(path))
    inside = sorted(str(found.parent) for found in folder.glob(f"[!.]*/{MANIFEST_FILE}"))
    remedy = f"Name one corpus: {', '.join(inside)}" if inside else "Run `veilbench build` first"
    raise VeilbenchError(f"{folder} is not a built corpus: it has no {MANIFEST_FILE}. {remedy}.")
