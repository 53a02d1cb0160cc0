"""What a table of results is made of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from veilbench.eval.context import Context
from veilbench.eval.ranking import Ranking
from veilbench.eval.tables.claims import Claim
from veilbench.results.cells import Cell

# The options that a table honours by calling `line_up`, `Detector.answer` with training rows,
# `restorers` or `restored_sets`, `attacks` or `attacked_sets`, and `context.llm`.
CLASSIFIERS = frozenset({"--classifier", "--model", "--toxic-label"})
TRAINING = frozenset({"--epochs", "--seed", "--trained-on"})
RESTORERS = frozenset({"--method"})
RECIPES = frozenset({"--recipe"})
LLMS = frozenset({"--llm", "--generated-rows", "--prompt"})
ANNOTATED = frozenset({"--annotated"})


@dataclass(frozen=True)
class Table:
    """The engine fills in each cell's `table` and `profile`, and marks cells from samples."""

    title: str
    description: str
    corpus: str | None
    """The corpus of the release that it reads, if any."""
    compute: Callable[[Context], Iterable[Cell]]
    headline: tuple[str, ...] = ()
    """The metrics that the report shows unfolded, and the LaTeX file shows. By default, all."""
    claims: tuple[Claim, ...] = ()
    draw: Callable[[Sequence[Cell], Any], None] | None = None
    """Fills a matplotlib Figure from the cells that have a value."""
    takes: frozenset[str] = frozenset()
    """The options that it uses. One that no chosen table takes is refused."""
    languages: tuple[str, ...] = ()
    """The languages of the recipes that it takes."""
    llm_tasks: tuple[str, ...] = ()
    """What it asks an LLM to do, as `--prompt` names it."""
    needs_annotated: bool = False
    """Whether it has no rows, and so no use for any other option, without `--annotated`."""
    ranking: Ranking | None = None
    """How to find the best system, if the table compares systems."""
