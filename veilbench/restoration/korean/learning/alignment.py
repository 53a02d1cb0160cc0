"""Lines up a sentence with its disguise, word by word and then within each word."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel, Postfix, Prefix

from veilbench.restoration.korean.skeleton import skeleton

Pair = tuple[str, str]
"""What was meant, and what is seen."""


def align_words(meant: Sequence[str], seen: Sequence[str]) -> list[Pair]:
    """The likeliest pairing in order. A word with no partner is left out."""
    left, right = [skeleton(word) for word in meant], [skeleton(word) for word in seen]
    scores = [[0.0] * (len(seen) + 1) for _ in range(len(meant) + 1)]
    for row, one in enumerate(left):
        for column, other in enumerate(right):
            # Any two words may be a translation, and more so if they share an ending.
            likeness = 0.1 + Indel.normalized_similarity(one, other) + 0.1 * (one[-1] == other[-1])
            scores[row + 1][column + 1] = max(
                scores[row][column] + likeness, scores[row][column + 1], scores[row + 1][column]
            )
    pairs = []
    row, column = len(meant), len(seen)
    while row and column:
        if scores[row][column] == scores[row - 1][column]:
            row -= 1
        elif scores[row][column] == scores[row][column - 1]:
            column -= 1
        else:
            row, column = row - 1, column - 1
            pairs.append((meant[row], seen[column]))
    return pairs[::-1]


def differences(meant: str, seen: str) -> Iterator[Pair]:
    """The stretches of two words that differ by more than the sound rules explain."""
    row = column = 0
    for block in Indel.opcodes(skeleton(meant), skeleton(seen)).as_matching_blocks():
        if (block.a, block.b) != (row, column):
            yield meant[row : block.a], seen[column : block.b]
        row, column = block.a + block.size, block.b + block.size


def stems(meant: str, seen: str) -> Pair:
    """Two words less the beginning and the ending that they share."""
    start = Prefix.similarity(skeleton(meant), skeleton(seen))
    end = Postfix.similarity(skeleton(meant[start:]), skeleton(seen[start:]))
    return meant[start : len(meant) - end], seen[start : len(seen) - end]
