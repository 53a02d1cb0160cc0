"""Put back the spaces of words that were run together."""

from veilbench.restoration.english.context import affinity
from veilbench.restoration.english.vocabulary import vocabulary

_LONGEST_WORD = 18
_RAREST = 15.5
_MISSING_SPACE = 2.5


def segment(letters: str) -> tuple[float, list[str]] | None:
    """The likeliest words that spell `letters`, and their cost. Linear in its length."""
    words = vocabulary()
    plain, watched, costs, priors = words.plain, words.watched, words.costs, words.priors
    best: dict[int, tuple[float, int]] = {0: (-_MISSING_SPACE, 0)}
    for start in range(len(letters)):
        if start not in best:
            continue
        so_far = best[start][0] + _MISSING_SPACE
        for end in range(start + 1, min(len(letters), start + _LONGEST_WORD) + 1):
            word = letters[start:end]
            if word in watched:
                cost = so_far + min(priors[word], costs.get(word, priors[word]))
            elif (word in plain and costs[word] < _RAREST) or word == "u":
                cost = so_far + costs[word]
            else:
                continue
            if end not in best or cost < best[end][0]:
                best[end] = cost, start
    end = len(letters)
    if end not in best:
        return None
    cost, found = best[end][0], []
    while end:
        start = best[end][1]
        found.append(letters[start:end])
        end = start
    found.reverse()
    return cost - sum(map(affinity, found, found[1:])), found
