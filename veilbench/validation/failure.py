"""What a check reports."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from veilbench.storage.release import Release


@dataclass(frozen=True)
class Failure:
    """`config`, `split` and `row_id` are None where the fault is wider than one of them."""

    check: str
    detail: str
    config: str | None = None
    split: str | None = None
    row_id: object = None

    def __str__(self) -> str:
        place = "/".join(filter(None, (self.config, self.split))) or "release"
        row = "" if self.row_id is None else f" id {self.row_id}"
        return f"{place}{row}: {self.check}: {self.detail}"


Check: TypeAlias = Callable[[Release], Iterable[Failure]]
"""A check sees only the splits whose columns have the right types and no missing values."""
