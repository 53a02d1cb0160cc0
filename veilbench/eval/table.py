"""What a table of results is made of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from veilbench.eval.claims import Claim
from veilbench.results.cells import Cell

if TYPE_CHECKING:
    from veilbench.eval.context import Context


@dataclass(frozen=True)
class Table:
    """The engine fills in each cell's `table` and `profile`, and marks cells from samples."""

    title: str
    description: str
    corpus: str | None
    """The corpus of the release that it reads, if any."""
    compute: Callable[["Context"], Iterable[Cell]]
    headline: tuple[str, ...] = ()
    """The metrics that the report shows unfolded. By default it shows all."""
    claims: tuple[Claim, ...] = ()
    draw: Callable[[Sequence[Cell], Any], None] | None = None
    """Fills a matplotlib Figure from the cells that have a value."""
