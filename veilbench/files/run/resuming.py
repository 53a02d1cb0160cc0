"""Keep finished work beside the output, so that the same command carries on after a kill."""

import pickle
import re
import shutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from hashlib import sha256
from pathlib import Path
from struct import Struct

from veilbench.atomic import replacing_file
from veilbench.files.batch import Batch
from veilbench.files.run.job import Counts, Piece
from veilbench.files.run.workers import Workers, finished

_COUNTS = Struct("<QQQ")


def partial_folder(out: Path, *settings: object) -> Path:
    """Named after all that decides the rows, so that no other run's work is ever picked up."""
    return out.with_name(f"{out.name}.partial-{sha256(ascii(settings).encode()).hexdigest()[:16]}")


def remove_leftovers(out: Path) -> None:
    """Once `out` is complete, what killed runs left beside it is of no use."""
    name = re.escape(out.name)
    for path in out.parent.iterdir():
        if re.fullmatch(rf"{name}\.partial-[0-9a-f]{{16}}", path.name):
            shutil.rmtree(path, ignore_errors=True)
        elif re.fullmatch(rf"\.{name}\.[0-9a-f]{{8}}\.tmp", path.name):
            path.unlink(missing_ok=True)


def resumed_pieces(
    tasks: Iterable[tuple[Batch, Callable[[], Piece]]], workers: Workers, folder: Path
) -> Iterator[Piece]:
    """Each piece is saved under a hash of its rows, so even a pipe or a Hub dataset resumes."""
    paths: deque[Path] = deque()

    def start(batch: Batch, task: Callable[[], Piece]) -> Future[Piece]:
        paths.append(path := folder / sha256(pickle.dumps(batch)).hexdigest())
        if not path.exists():
            return workers.start(task)
        saved = path.read_bytes()
        return finished(Piece(saved[_COUNTS.size :], Counts(*_COUNTS.unpack_from(saved))))

    for piece in workers.in_order(start(*task) for task in tasks):
        # A failed request must be asked again. The replies that came are recorded elsewhere.
        if not (path := paths.popleft()).exists() and not piece.counts.unusable:
            with replacing_file(path) as temporary:
                temporary.write_bytes(_COUNTS.pack(*piece.counts) + piece.data)
        yield piece
