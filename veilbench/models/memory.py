"""Running out of memory, as one plain error on every device."""

from collections.abc import Iterator
from contextlib import contextmanager

from veilbench.errors import VeilbenchError

# Only CUDA's allocator has an error type for this. cuBLAS, MPS and the CPU have just the words.
_SIGNS = ("out of memory", "ALLOC_FAILED", "can't allocate memory")


class OutOfMemory(VeilbenchError):
    pass


@contextmanager
def needing_memory(work: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if not any(sign in str(error) for sign in _SIGNS):
            raise
        raise OutOfMemory(
            f"{work} ran out of memory. Close other programs on the device, choose a smaller "
            "model, or run it on the CPU with CUDA_VISIBLE_DEVICES set to nothing."
        ) from None
