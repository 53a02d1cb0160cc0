"""Running out of memory: smaller batches where they give the same result, else one plain error."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from veilbench.errors import VeilbenchError

Row = TypeVar("Row")
Result = TypeVar("Result")

# Only CUDA's allocator has an error type for this. cuBLAS, MPS and the CPU have just the words.
_SIGNS = (
    "out of memory",
    "ALLOC_FAILED",
    "Invalid buffer size",
    "allocate memory",
    "not enough memory",
)


class OutOfMemory(VeilbenchError):
    pass


def is_out_of_memory(error: Exception) -> bool:
    return isinstance(error, MemoryError) or (
        isinstance(error, RuntimeError) and any(sign in str(error) for sign in _SIGNS)
    )


@contextmanager
def needing_memory(work: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        raise OutOfMemory(
            f"{work} ran out of memory. Close other programs on the device, choose a smaller "
            "model, or run it on the CPU with CUDA_VISIBLE_DEVICES set to nothing."
        ) from None


def in_batches_that_fit(
    run: Callable[[Sequence[Row]], Sequence[Result]],
    rows: Sequence[Row],
    budget: int,
    cost: Callable[[Row], int] = lambda _: 1,
) -> Iterator[tuple[Row, Result]]:
    """Each row with its result. The budget of a batch is halved whenever memory runs out.

    Every row of a batch is taken to cost as much as its first.
    """
    start = 0
    while start < len(rows):
        each = max(1, cost(rows[start]))
        batch = rows[start : start + max(1, budget // each)]
        try:
            results = run(batch)
        except Exception as error:
            if len(batch) == 1 or not is_out_of_memory(error):
                raise
            # Not retried in this block, where the traceback still holds the batch's tensors.
            budget = len(batch) * each // 2
            continue
        yield from zip(batch, results, strict=True)
        start += len(batch)
