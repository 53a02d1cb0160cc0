"""What a run shares among its cells, and what a cell is."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.meter import Reading, time_veilbench


@dataclass(frozen=True)
class Bench:
    seconds: float
    release: Path
    scratch: Path

    def corpus(self, name: str) -> Path:
        """The built corpus, which is built first if it is missing."""
        if not (self.release / name).exists():
            time_veilbench("build", name, "--out", self.release)
        return self.release / name


@dataclass(frozen=True)
class Cell:
    """One line of the table. Its ratio is to the fastest of the cells named in `against`.

    `preload` names modules that its users would have imported already. They are imported once, and
    cells that need fewer run first, so that none is charged for another's memory.
    """

    work: str
    interface: str
    input: str
    measure: Callable[[Bench], Reading]
    against: tuple[str, ...] = ()
    preload: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return cell_name(self.work, self.interface, self.input)


def cell_name(*parts: str) -> str:
    return ", ".join(parts)
