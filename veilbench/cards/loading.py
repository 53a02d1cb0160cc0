"""The part of a card's YAML that `load_dataset` reads."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from veilbench.storage.layout import Config
from veilbench.storage.manifest import Manifest
from veilbench.storage.release import Release

CARD_FILE = "README.md"


def data_files(manifest: Manifest) -> list[dict[str, Any]]:
    return [
        {
            "config_name": config,
            **({"default": True} if config == manifest.default_config else {}),
            "data_files": [{"split": name, "path": split.file} for name, split in splits.items()],
        }
        for config, splits in manifest.configs.items()
    ]


def card_features(config: Config) -> Any:
    return config.features._to_yaml_list()


def loading_metadata(release: Release, configs: Sequence[Config]) -> dict[str, Any]:
    infos = [
        {
            "config_name": config.name,
            "features": card_features(config),
            "splits": [
                {"name": split, "num_bytes": _size(table), "num_examples": table.num_rows}
                for _, split, table in release.splits(config.name)
            ],
        }
        for config in configs
    ]
    return {"configs": data_files(release.manifest), "dataset_info": infos}


def _size(table: pa.Table) -> int:
    """Not `nbytes`, which counts unused null masks that a trip through a worker drops."""
    return sum(map(pa.ipc.get_record_batch_size, table.combine_chunks().to_batches()))
