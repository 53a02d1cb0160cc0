"""Croissant 1.0 metadata for a release. Its paths are relative to the release's folder."""

import json
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from veilbench.cards.content import CardContent
from veilbench.storage.layout import Config
from veilbench.storage.manifest import Manifest

CROISSANT_FILE = "croissant.json"

_TERMS = (
    "citeAs column extract field fileProperty fileObject fileSet format includes isLiveDataset "
    "jsonPath key md5 parentField path recordSet references regex repeated replace samplingRate "
    "separator source subField transform equivalentProperty"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "dct": "http://purl.org/dc/terms/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "sc": "https://schema.org/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _TERMS.split()},
}


def croissant(manifest: Manifest, configs: Sequence[Config], content: CardContent) -> str:
    dataset = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": manifest.corpus,
        "alternateName": content.title,
        "description": "A sample, not the real corpus. " * manifest.sample
        + (content.summary or content.title),
        "version": manifest.data_version,
        "license": content.licence,
        "inLanguage": content.languages,
        "citeAs": "\n\n".join(content.citations),
        "rai:dataUseCases": content.intended_use,
        "rai:personalSensitiveInformation": content.personal_data,
        "rai:dataBiases": content.bias,
        "distribution": [
            {
                "@type": "cr:FileSet",
                "@id": f"{config.name}-files",
                "encodingFormat": "application/x-parquet",
                "includes": [split.file for split in manifest.configs[config.name].values()],
            }
            for config in configs
        ],
        "recordSet": [_record_set(config) for config in configs],
    }
    present = {key: value for key, value in dataset.items() if value}
    return json.dumps(present, ensure_ascii=False, indent=1) + "\n"


def _record_set(config: Config) -> dict[str, Any]:
    files = {"fileSet": {"@id": f"{config.name}-files"}}
    split = {
        **files,
        "extract": {"fileProperty": "filename"},
        "transform": {"regex": f"({'|'.join(config.splits)})-"},
    }
    return {
        "@type": "cr:RecordSet",
        "@id": config.name,
        "description": config.description,
        "field": [
            _field(f"{config.name}/split", pa.string(), split),
            *(
                _field(
                    f"{config.name}/{column.name}",
                    column.type,
                    {**files, "extract": {"column": column.name}},
                )
                | {"description": column.description}
                for column in config.columns
            ),
        ],
    }


def _field(name: str, kind: pa.DataType, source: dict[str, Any]) -> dict[str, Any]:
    field: dict[str, Any] = {"@type": "cr:Field", "@id": name}
    if pa.types.is_list(kind):
        return _field(name, kind.value_type, source) | {"repeated": True}
    if pa.types.is_struct(kind):
        field["subField"] = [
            _field(
                f"{name}/{part.name}", part.type, source | {"transform": {"jsonPath": part.name}}
            )
            for part in kind
        ]
        return field
    data_type = "sc:Integer" if pa.types.is_integer(kind) else "sc:Text"
    return field | {"dataType": data_type, "source": source}
