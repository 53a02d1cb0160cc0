"""Recipes inside `Dataset.map`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from veilbench import __version__
from veilbench.errors import VeilbenchError, unknown_name
from veilbench.obfuscation.api import RecipeLike, obfuscate_batch
from veilbench.obfuscation.recipe import Recipe
from veilbench.obfuscation.recipes import resolve_recipe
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
    import pyarrow as pa
    from datasets import Features

    from veilbench.text.arrow import EDITS_TYPE

    if not (words is None or isinstance(words, str)):
        words = tuple(sorted(words, key=str))  # A set's order would change the cache key.
    obfuscate_batch([], recipe, seed=seed, rate=rate, words=words)  # Fail before any worker starts.
    step = _Step(resolve_recipe(recipe), column, output_column, id_column, seed, rate, words)
    # Declared, because a first batch without edits would leave their type unknown.
    added = pa.schema({output_column: pa.string(), f"{output_column}_edits": EDITS_TYPE})

    def mapped(split: Any) -> Any:
        if split.features is None:
            return split.map(step, batched=True, **map_options)
        for name in filter(None, (column, id_column)):
            if name not in split.features:
                raise unknown_name("column", name, split.features)
        if taken := [name for name in added.names if name in split.features]:
            raise VeilbenchError(f"The column {taken[0]!r} exists. Choose another output_column.")
        features = Features({**split.features, **Features.from_arrow_schema(added)})
        return split.map(step, batched=True, features=features, **map_options)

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

    @collector_paused()
    def __call__(self, batch: Mapping[str, Sequence[Any]]) -> dict[str, list[Any]]:
        texts = batch[self.column]
        results = obfuscate_batch(
            ["" if text is None else text for text in texts],
            self.recipe,
            seed=self.seed,
            keys=batch[self.id_column] if self.id_column else None,
            rate=self.rate,
            words=self.words,
        )
        return {
            self.output_column: [
                None if text is None else result.text
                for text, result in zip(texts, results, strict=True)
            ],
            f"{self.output_column}_edits": [
                [
                    {"start": start, "end": end, "text": text, "rules": list(rules)}
                    for start, end, text, rules in result.edits
                ]
                for result in results
            ],
        }
