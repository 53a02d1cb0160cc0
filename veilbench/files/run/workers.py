"""Run the same tasks in this process, in several, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from veilbench.errors import VeilbenchError, require_extra

T = TypeVar("T")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Workers:
    submit: Callable[[Callable[[], Any]], Future[Any]] | None = None
    count: int = 1
    remote: bool = False

    def start(self, task: Callable[[], T]) -> Future[T]:
        return finished(task()) if self.submit is None else self.submit(task)

    def in_order(self, started: Iterable[Future[T]]) -> Iterator[T]:
        """Starts only a few tasks ahead of the results, so that memory stays flat."""
        ahead = 0 if self.submit is None else 2 * self.count
        waiting: deque[Future[T]] = deque()
        for future in started:
            waiting.append(future)
            if len(waiting) > ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def finished(result: T) -> Future[T]:
    future: Future[T] = Future()
    future.set_result(result)
    return future


@contextmanager
def local_workers(count: int, start_method: str | None = "spawn") -> Iterator[Workers]:
    """Spawns by default, since a fork copies Arrow's threads in whatever state they are in."""
    if count == 1:
        yield Workers()
        return
    pool = ProcessPoolExecutor(count, multiprocessing.get_context(start_method), _follow_parent)
    try:
        yield Workers(pool.submit, count)
    except BrokenExecutor:
        raise VeilbenchError(
            "A worker was killed, perhaps for lack of memory. Try again with fewer --workers."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """End quietly on Ctrl-C, and do not outlive a parent that was killed."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    """Dask itself gives a lost worker's tasks to the others."""
    require_extra("dask", "--scheduler", "distributed")
    import distributed

    try:
        # A client given a malformed address takes a minute to close.
        distributed.comm.resolve_address(address)
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise VeilbenchError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`."
        ) from None
    with client:
        if not client.nthreads():
            log.warning("Waiting for a worker to join %s.", address)
            client.wait_for_workers(1)
        # Dask's own futures fail when the scheduler dies; those of `get_executor` can hang.
        submit = partial(client.submit, pure=False)
        try:
            yield Workers(submit, sum(client.nthreads().values()), remote=True)
        except (
            distributed.KilledWorker,
            distributed.comm.CommClosedError,
            CancelledError,
        ) as error:
            raise VeilbenchError(
                f"The cluster gave up ({error}). Run the same command again to resume."
            ) from None
