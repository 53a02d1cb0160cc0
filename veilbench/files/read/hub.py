"""One split of a dataset on the Hugging Face Hub, or in a folder laid out like one, streamed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import datasets

from veilbench.errors import VeilbenchError, unknown_name
from veilbench.files.arrow_batch import ArrowBatch
from veilbench.files.batch import BATCH_ROWS


@dataclass(frozen=True)
class HubShard:
    name: str
    config: str | None
    split: str | None
    path: None = None

    @cached_property
    def _dataset(self) -> Any:
        try:
            splits = datasets.load_dataset(self.name, self.config, streaming=True)
        except Exception as error:  # The Hub client and each file loader raise their own types.
            raise VeilbenchError(
                f"It could not be opened as a dataset: {error}\n"
                "Check the name and --config; for a private dataset, run `hf auth login`."
            ) from error
        if self.split is None and len(splits) > 1:
            raise VeilbenchError(f"Choose a split with --split: {', '.join(splits)}.")
        if self.split is not None and self.split not in splits:
            raise unknown_name("split", self.split, splits)
        return splits[self.split or next(iter(splits))]

    def row_count(self) -> int | None:
        described = (self._dataset.info.splits or {}).get(str(self._dataset.split))
        return (described.num_examples or None) if described else None

    def batches(self) -> Iterator[ArrowBatch]:
        dataset, empty = self._dataset, True
        try:
            for table in dataset.with_format("arrow").iter(BATCH_ROWS):
                empty = False
                if dataset.features:
                    table = table.replace_schema_metadata(dataset.features.arrow_schema.metadata)
                yield ArrowBatch.of(table)
        except Exception as error:
            raise VeilbenchError(f"Reading the dataset failed: {error}") from error
        if empty:
            raise VeilbenchError("That split has no rows.")
