"""Time and memory of a piece of work, each in a process of its own."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple, TypeVar

T = TypeVar("T")
_RSS_UNITS_PER_MB = 1e6 if sys.platform == "darwin" else 1e6 / 1024


class Reading(NamedTuple):
    items: int
    cpu_seconds: float
    clock_seconds: float
    peak_mb: float


def apart(function: Callable[..., T], *arguments: object) -> T:
    """Run in a fork of this process, which runs no work itself, so every cache starts empty."""
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()


def time_call(work: Callable[[], object], items: int) -> Reading:
    cpu, clock = time.process_time(), time.perf_counter()
    work()
    cpu, clock = time.process_time() - cpu, time.perf_counter() - clock
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Reading(items, cpu, clock, peak / _RSS_UNITS_PER_MB)


def time_python(*arguments: object, items: int = 1) -> Reading:
    """A new interpreter, start-up included. With workers, the peak is the largest process's."""
    command = [sys.executable, *map(str, arguments)]
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        clock = time.perf_counter()
        child = subprocess.Popen(command, stdout=output, stderr=output)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        clock = time.perf_counter() - clock
        if child.returncode:
            output.seek(0)
            raise RuntimeError(f"{' '.join(command)} failed: {output.read()[-500:]}")
    cpu = usage.ru_utime + usage.ru_stime
    return Reading(items, cpu, clock, usage.ru_maxrss / _RSS_UNITS_PER_MB)


def time_veilbench(*arguments: object, items: int = 1) -> Reading:
    return time_python("-m", "veilbench", *arguments, items=items)
