"""Recipes inside `Dataset.map`."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from veilbench import __version__
from veilbench.errors import VeilbenchError, unknown_name
from veilbench.obfuscation.api import RecipeLike, obfuscate_batch
from veilbench.obfuscation.recipe import Recipe
from veilbench.obfuscation.recipes import resolve_recipe
from veilbench.text.arrow import EDITS_TYPE, edits_array, texts_array
from veilbench.text.collector import collector_paused


def obfuscate_dataset(
    dataset: Any,
    recipe: RecipeLike,
    *,
    column: str = "text",
    output_column: str = "obfuscated",
    id_column: str | None = None,
    seed: int = 0,
    rate: float | None = None,
    words: Iterable[str] | None = None,
    **map_options: Any,
) -> Any:
    """Add the disguised text and its edits to a `datasets` dataset, streamed or not, or a dict.

    `map_options`, such as `num_proc`, go to its `map`. Missing texts stay missing.
    """
    from datasets import Features

    if not (words is None or isinstance(words, str)):
        words = tuple(sorted(words, key=str))  # A set's order would change the cache key.
    obfuscate_batch([], recipe, seed=seed, rate=rate, words=words)  # Fail before any worker starts.
    step = _Step(resolve_recipe(recipe), column, output_column, id_column, seed, rate, words)
    added = Features.from_arrow_schema(step.added)

    def mapped(split: Any) -> Any:
        features = None
        if split.features is not None:
            step.check_columns(split.features)
            features = Features({**split.features, **added})
        # Whole Arrow batches spare `datasets` converting every edit to and from a dict.
        tables = split.with_format("arrow")
        result = tables.map(step, batched=True, features=features, **map_options)
        return result.with_format(getattr(split, "format", {}).get("type"))

    if isinstance(dataset, dict):
        return type(dataset)({name: mapped(split) for name, split in dataset.items()})
    return mapped(dataset)


@dataclass(frozen=True)
class _Step:
    """`datasets` caches a map by its function's fields, so the toolkit version is one of them."""

    recipe: Recipe
    column: str
    output_column: str
    id_column: str | None
    seed: int
    rate: float | None
    words: Iterable[str] | None
    version: str = __version__

    @property
    def added(self) -> pa.Schema:
        name = self.output_column
        return pa.schema({name: pa.string(), f"{name}_edits": EDITS_TYPE})

    def check_columns(self, names: Collection[str]) -> None:
        for name in filter(None, (self.column, self.id_column)):
            if name not in names:
                raise unknown_name("column", name, names)
        if taken := [name for name in self.added.names if name in names]:
            raise VeilbenchError(f"The column {taken[0]!r} exists. Choose another output_column.")

    @collector_paused()
    def __call__(self, batch: pa.Table) -> pa.Table:
        self.check_columns(batch.column_names)
        texts = batch[self.column].to_pylist()
        results = obfuscate_batch(
            ["" if text is None else text for text in texts],
            self.recipe,
            seed=self.seed,
            keys=batch[self.id_column].to_pylist() if self.id_column else None,
            rate=self.rate,
            words=self.words,
        )
        disguised = [text and result.text for text, result in zip(texts, results, strict=True)]
        text_field, edits_field = self.added
        batch = batch.append_column(text_field, texts_array(disguised))
        return batch.append_column(edits_field, edits_array([each.edits for each in results]))
