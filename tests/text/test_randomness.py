from collections import Counter
from hashlib import blake2b

from veilbench.text.randomness import keyed_draws, shuffle


def take(draw, count):
    return [draw() for _ in range(count)]


def test_draws_are_the_little_endian_words_of_chained_hashes():
    first = blake2b(b"7\0scope\0key").digest()
    stream = first + blake2b(first).digest()
    expected = [int.from_bytes(stream[at : at + 2], "little") for at in range(0, 128, 2)]
    assert take(keyed_draws(7, "scope", "key"), 64) == expected


def test_seed_scope_and_key_each_give_another_stream():
    starts = [(0, "a", "b"), (1, "a", "b"), (0, "ab", ""), (0, "a", "c")]
    assert len({tuple(take(keyed_draws(*start), 4)) for start in starts}) == 4


def test_every_order_is_about_as_likely():
    orders = Counter()
    for key in range(6000):
        items = [1, 2, 3]
        shuffle(keyed_draws(0, "test", str(key)), items)
        orders[tuple(items)] += 1
    assert len(orders) == 6
    assert all(880 < count < 1120 for count in orders.values())
