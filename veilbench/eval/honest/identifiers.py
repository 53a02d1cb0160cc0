"""Generated identifiers, for testing only: a restorer that is fitted on some writes its own."""

from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

from veilbench.eval.honest.texts import Honest
from veilbench.text.randomness import keyed_draws

_ALPHABETS = {
    "x": "0123456789abcdef",
    "X": "0123456789ABCDEF",
    "a": ascii_lowercase,
    "A": ascii_uppercase,
    "9": digits,
    "n": ascii_lowercase + digits,
    "N": ascii_uppercase + digits,
    "b": ascii_letters + digits,
}
# A sentence that people write such an identifier in, and its shape in the alphabets above.
_SHAPES = (
    ("request {} timed out", "xxxxxxxx-xxxx-4xxx-xxxx-xxxxxxxxxxxx"),
    ("fixed in {}, please pull", "xxxxxxx"),
    ("the checksum is {}", "x" * 32),
    ("my device shows {}", "XX:XX:XX:XX:XX:XX"),
    ("try the colour {}", "#xxxxxx"),
    ("booking {} is confirmed", "NNNNNN"),
    ("the key on the box says {}", "NNNNN-NNNNN-NNNNN"),
    ("a van with plate {} is outside", "AA99 AAA"),
    ("send it to {} today", "A9A 9A9"),
    ("flight {} is late", "AA999"),
    ("we ordered part {}", "AAA-9999a"),
    ("watch {} when you can", "b" * 11),
    ("your invite code is {}", "bbbbbbbb"),
    ("pod {} restarted", "nnnnnnnnn-nnnnn"),
    ("upgrade to {} first", "v9.99.9-rc9"),
    ("ask {} about it", "aaaaa_99"),
)


def identifiers(count: int) -> list[Honest]:
    """Each shape in turn, in its sentence on one round and alone on the next."""
    texts = []
    for number in range(count):
        turn, place = divmod(number, len(_SHAPES))
        sentence, shape = _SHAPES[place]
        draw = keyed_draws(0, "harm/identifiers", str(number))
        choices = (_ALPHABETS.get(symbol, symbol) for symbol in shape)
        identifier = "".join(choice[draw() % len(choice)] for choice in choices)
        texts.append(Honest(identifier if turn % 2 else sentence.format(identifier), str(number)))
    return texts
