"""Randomness derived from a hash, so that order, workers, machine and Python do not matter.

Released rows depend on every bit of this: a change here must raise every data version.
"""

from collections.abc import Callable, Iterator, MutableSequence, Sequence
from hashlib import blake2b
from itertools import accumulate, chain
from struct import Struct
from typing import TypeAlias, TypeVar

T = TypeVar("T")

DRAW_RANGE = 1 << 16
Draw: TypeAlias = Callable[[], int]
"""Returns the next whole number below DRAW_RANGE.

Hot loops pick with `options[draw() % len(options)]` and flip coins with `draw() < odds(p)`.
"""

_unpack_block = Struct("<32H").unpack


def odds(probability: float) -> int:
    return round(probability * DRAW_RANGE)


def cumulative_odds(weights: Sequence[float]) -> list[int]:
    """Bounds with which `bisect(bounds, draw())` picks an index by weight. One weight has none."""
    *partial_sums, total = accumulate(weights)
    return [odds(partial_sum / total) for partial_sum in partial_sums]


def keyed_draws(seed: int, scope: str, key: str) -> Draw:
    """An endless stream that depends on nothing else. `scope` keeps different uses independent.

    A hash is cheaper than seeding `random.Random`, and the same in every Python version.
    """
    block = blake2b(f"{seed}\0{scope}\0{key}".encode("utf-8", "surrogatepass")).digest()
    return chain.from_iterable(_blocks(block)).__next__


def _blocks(block: bytes) -> Iterator[tuple[int, ...]]:
    while True:
        yield _unpack_block(block)
        block = blake2b(block).digest()


def below(draw: Draw, limit: int) -> int:
    """A whole number below `limit`, for limits too large for one draw to be fair."""
    return (draw() << 32 | draw() << 16 | draw()) % limit


def shuffle(draw: Draw, items: MutableSequence[T]) -> None:
    for last in range(len(items) - 1, 0, -1):
        other = draw() % (last + 1) if last < 256 else below(draw, last + 1)
        items[last], items[other] = items[other], items[last]


def keyed_rank(seed: int, scope: str, key: str) -> int:
    """A sort key that puts things in a random order, whatever else is being sorted."""
    return below(keyed_draws(seed, scope, key), 1 << 48)
