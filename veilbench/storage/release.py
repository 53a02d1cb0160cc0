"""A release in memory, and its Parquet files."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import pyarrow as pa
import pyarrow.parquet as pq

from veilbench.errors import VeilbenchError
from veilbench.storage.content_hash import content_hash
from veilbench.storage.layout import Config
from veilbench.storage.manifest import Manifest, Split, read_manifest

Tables: TypeAlias = Mapping[str, Mapping[str, pa.Table]]
"""Config name, then split name."""


@dataclass(frozen=True)
class Release:
    manifest: Manifest
    tables: Tables

    def splits(self, *configs: str) -> Iterator[tuple[str, str, pa.Table]]:
        """Each (config, split, table) that is present, of the named configs or else of all."""
        for config in configs or self.tables:
            for split, table in self.tables.get(config, {}).items():
                yield config, split, table


def describe_split(config: str, split: str, table: pa.Table) -> Split:
    digest = content_hash(table)
    # With the hash in the name, `load_dataset` cannot serve a rebuilt folder from its cache.
    file = f"data/{config}/{split}-{digest[:12]}.parquet"
    return Split(rows=table.num_rows, content_hash=digest, file=file)


def write_split(path: Path, config: Config, table: pa.Table) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(
        table.combine_chunks().replace_schema_metadata(config.features.arrow_schema.metadata),
        path,
        compression="zstd",
        use_content_defined_chunking=True,
        write_page_index=True,
    )


def read_split(path: Path) -> pa.Table:
    try:
        with pq.ParquetFile(path) as file:
            table = file.read().replace_schema_metadata()
        table.validate(full=True)
    except (OSError, pa.ArrowException) as error:
        raise VeilbenchError(f"Cannot read {path} ({error}). Build or fetch it again.") from error
    return table


def read_release(folder: Path) -> Release:
    manifest = read_manifest(folder)
    tables = {
        config: {name: read_split(folder / split.file) for name, split in splits.items()}
        for config, splits in manifest.configs.items()
    }
    return Release(manifest, tables)
