"""A corpus as a `datasets` builder, for use without a release folder."""

import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import datasets
import pyarrow as pa

from veilbench.builders.corpus import Corpus, PathName

_GENERATING_PACKAGES = ("builders", "languages", "obfuscation", "text")


@cache
def _code_hash() -> bytes:
    digest = hashlib.sha256()
    for package in _GENERATING_PACKAGES:
        for path in sorted((Path(__file__).parents[1] / package).rglob("*")):
            if path.suffix in (".py", ".txt", ".toml"):
                digest.update(path.read_bytes())
    return digest.digest()


class CorpusBuilder(datasets.ArrowBasedBuilder):  # type: ignore[misc]
    """Gives the same rows as `veilbench build`, and takes the same options."""

    corpus: ClassVar[Corpus]

    def __init_subclass__(cls) -> None:
        cls.BUILDER_CONFIGS = [
            datasets.BuilderConfig(config.name, cls.corpus.version, description=config.description)
            for config in cls.corpus.configs
        ]
        cls.DEFAULT_CONFIG_NAME = cls.corpus.configs[0].name

    def __init__(
        self,
        config_name: str | None = None,
        *,
        sources: PathName | None = None,
        sample: bool = False,
        seed: int = 0,
        lock: PathName | None = None,
        **options: Any,
    ) -> None:
        self._inputs = self.corpus.inputs(sources=sources, sample=sample, seed=seed, lock=lock)
        # `datasets` keys its cache on names alone, which would serve another seed's rows, or
        # those of a generator that has since been edited.
        identity = hashlib.sha256(self.corpus.data_version(self._inputs).encode() + _code_hash())
        super().__init__(
            dataset_name=self.corpus.name,
            config_name=config_name,
            hash=identity.hexdigest()[:16],
            **options,
        )

    def _info(self) -> datasets.DatasetInfo:
        config = next(each for each in self.corpus.configs if each.name == self.config.name)
        return datasets.DatasetInfo(description=config.description, features=config.features)

    def _split_generators(self, dl_manager: object) -> list[datasets.SplitGenerator]:
        splits = self.corpus.generate(self._inputs)[self.config.name]
        return [datasets.SplitGenerator(name, {"table": table}) for name, table in splits.items()]

    def _generate_tables(self, table: pa.Table) -> Iterator[tuple[object, pa.Table]]:
        yield datasets.builder.Key(0, 0), table
