"""Keep the result of each finished task beside the output, to carry on from after a kill."""

import glob
import shutil
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from struct import Struct

from veilbench.atomic import replacing_file
from veilbench.files.run.job import Chunk, Counts

_COUNTS = Struct(f"<{len(Counts())}Q")


@dataclass(frozen=True)
class Checkpoint:
    folder: Path

    @classmethod
    def beside(cls, out: Path, *settings: object) -> "Checkpoint":
        """Named after all that decides the rows, so that no other run's work is ever picked up."""
        digest = sha256(ascii(settings).encode()).hexdigest()[:16]
        return cls(out.with_name(f"{out.name}.partial-{digest}"))

    def entry(self, task: bytes) -> Path:
        """Where the result of the task that these bytes describe is kept."""
        return self.folder / sha256(task).hexdigest()


def load(entry: Path) -> Chunk | None:
    if not entry.exists():
        return None
    saved = entry.read_bytes()
    return Chunk(saved[_COUNTS.size :], Counts(*_COUNTS.unpack_from(saved)))


def save(entry: Path, chunk: Chunk) -> None:
    # A failed request must be asked again. The replies that came are recorded elsewhere.
    if not chunk.counts.unusable and not entry.exists():
        with replacing_file(entry) as temporary:
            temporary.write_bytes(_COUNTS.pack(*chunk.counts) + chunk.data)


def remove_checkpoints(out: Path) -> None:
    """Once `out` is complete they are of no use, whichever options they were made with."""
    for folder in out.parent.glob(f"{glob.escape(out.name)}.partial-{'[0-9a-f]' * 16}"):
        shutil.rmtree(folder, ignore_errors=True)
