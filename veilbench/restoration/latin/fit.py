"""Fit the weights, and the counts of words, to examples of disguised and of honest text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import inf, log
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from veilbench.restoration.latin.chunks import is_blatant
from veilbench.restoration.latin.context import ANY_ABUSE, EDGE
from veilbench.restoration.latin.lexicon import Lexicon
from veilbench.restoration.latin.model import Features, Model, scopes
from veilbench.restoration.latin.restorer import LatinRestorer, Option
from veilbench.text.edits import Edit, apply_edits

_FEWEST_PAIRS = 3  # so that no text can be pieced together from them
_MOST_WAYS = 300
# Where every reading of a disguise is wrong, leaving it is best, but says little of honest text.
_MISSED_WEIGHT = 0.2
_PULL = 1.0  # how strongly each weight is drawn to its starting value


class Example(NamedTuple):
    """`edits` restore `text`. With `optional` they mend typos, and leaving those is right too.

    In `found` text people may have masked words that nobody marked, and in `slang` they may also
    have respelt them. Such places teach nothing.
    """

    text: str
    edits: tuple[Edit, ...] = ()
    weight: float = 1.0
    found: bool = False
    slang: bool = False
    optional: bool = False


def word_pairs(texts: Iterable[str], lexicon: Lexicon) -> dict[str, float]:
    """Half the log of how much more often two words meet than chance would have them."""
    pairs: Counter[tuple[str, str]] = Counter()
    for text in texts:
        words = [EDGE]
        for chunk in text.casefold().split():
            word = chunk.strip("\"'“”‘’.,;:?!…()")
            words += [word] if chunk.endswith(word) else [word, EDGE]
        classes = [ANY_ABUSE if word in lexicon.abusive else word for word in words]
        pairs.update({*pairwise([*words, EDGE]), *pairwise([*classes, EDGE])})
    firsts: Counter[str] = Counter()
    seconds: Counter[str] = Counter()
    for (first, second), count in pairs.items():
        firsts[first] += count
        seconds[second] += count
    total, known = pairs.total(), {*lexicon.costs, EDGE, ANY_ABUSE}
    return {
        f"{first} {second}": round(
            log((count + 1) / (firsts[first] * seconds[second] / total + 1)) / 2, 1
        )
        for (first, second), count in sorted(pairs.items())
        if count >= _FEWEST_PAIRS and first in known and second in known
    }


def fit_weights(language: str, model: Model, examples: Sequence[Example]) -> dict[str, Features]:
    """The weights, near those of `model`, under which the examples' own readings are likeliest."""
    from scipy.optimize import minimize
    from scipy.sparse import csr_matrix

    restorer = LatinRestorer(language, model, floor=-inf)
    columns: dict[tuple[Any, str], int] = {}
    values, places, ends = [], [], [0]
    members: list[int] = []
    right: list[bool] = []
    member_ends, firsts, weights = [0], [], []
    for example in tqdm(examples, desc=f"Reading {language} examples", disable=None):
        for options in _clusters(restorer.options(example.text)):
            if not (ways := _judged_ways(example, options)):
                continue
            firsts.append(len(right))
            is_missed = not any(is_right for _, is_right in ways)
            weights.append(example.weight * (_MISSED_WEIGHT if is_missed else 1))
            for way, is_right in ways:
                members += (len(ends) - 1 + place for place in way)
                member_ends.append(len(members))
                right.append(is_right or (is_missed and not way))
            for option in options:
                for name, value in (option.reading.features | option.surroundings).items():
                    if value:
                        values.append(value)
                        places.append(
                            columns.setdefault((option.reading.group, name), len(columns))
                        )
                ends.append(len(values))
    features = csr_matrix((np.array(values, float), places, ends))
    ways_of = csr_matrix((np.ones(len(members)), members, member_ends))
    start = {(s, name): w for s, table in model.weights.items() for name, w in table.items()}
    names = {key: place for place, key in enumerate(start)}
    shares = [
        names.setdefault((s, name), len(names)) for group, name in columns for s in scopes(group)
    ]
    spread = csr_matrix(
        (np.ones(len(shares)), shares, range(0, len(shares) + 1, 4)), (len(columns), len(names))
    )
    origin = np.array([start.get(key, 0.0) for key in names])
    cluster_of = np.repeat(np.arange(len(firsts)), np.diff([*firsts, len(right)]))
    importance, are_right = np.array(weights), np.array(right)
    # Common features get small steps and rare ones large, or the search would take far longer.
    scale = 1 / np.sqrt(_PULL + 0.02 * (spread.T @ np.ravel(features.power(2).sum(axis=0))))
    first_ways = np.array(firsts)

    def normalised(scores: Any) -> tuple[Any, Any]:
        totals = np.logaddexp.reduceat(scores, first_ways)
        return totals, np.exp(scores - totals[cluster_of])

    def loss(point: Any) -> tuple[float, Any]:
        moved = point * scale
        scores = ways_of @ (features @ (spread @ (origin + moved)))
        every, expected = normalised(scores)
        wanted, observed = normalised(np.where(are_right, scores, -1e9))
        slope = spread.T @ (
            features.T @ (ways_of.T @ ((expected - observed) * importance[cluster_of]))
        )
        value = importance @ (every - wanted) + _PULL * moved @ moved / 2
        return value, (slope + _PULL * moved) * scale

    best = minimize(
        loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"maxiter": 400}
    )
    fitted: dict[str, Features] = {}
    for (scope, name), weight in sorted(zip(names, origin + best.x * scale, strict=True)):
        if abs(weight) >= 0.02:
            fitted.setdefault(scope, {})[name] = round(float(weight), 2)
    return fitted


def _clusters(options: list[Option]) -> list[list[Option]]:
    """Options that overlap compete, so they are judged together."""
    clusters: list[list[Option]] = []
    reach = 0
    for option in options:
        if option.start >= reach:
            clusters.append([])
        clusters[-1].append(option)
        reach = max(reach, option.end)
    return clusters


def _ways(options: list[Option], first: int = 0, free: int = 0) -> Iterator[tuple[int, ...]]:
    yield ()
    for place in range(first, len(options)):
        if options[place].start >= free:
            yield from ((place, *rest) for rest in _ways(options, place + 1, options[place].end))


def _judged_ways(example: Example, options: list[Option]) -> list[tuple[tuple[int, ...], bool]]:
    """Each way to read a cluster and whether it is right, or nothing if that is not known."""
    start, end = options[0].start, max(option.end for option in options)
    edits = [edit for edit in example.edits if edit.start < end and start < edit.end]
    if example.found and not edits and any(_may_be_unmarked(example, o) for o in options):
        return []
    ways = [way for way, _ in zip(_ways(options), range(_MOST_WAYS), strict=False)]
    wanted = apply_edits(example.text, edits).casefold()
    changes = [Edit(option.start, option.end, option.reading.text, ()) for option in options]
    right = [
        apply_edits(example.text, [changes[place] for place in way]).casefold() == wanted
        and (bool(way) == bool(edits))
        for way in ways
    ]
    right[0] = right[0] or example.optional
    return list(zip(ways, right, strict=True)) if len(ways) < _MOST_WAYS else []


def _may_be_unmarked(example: Example, option: Option) -> bool:
    reading, written = option.reading, example.text[option.start : option.end]
    if "typo:swapped" in reading.features and reading.group[1] != "abusive":
        return written.islower() and reading.features.get("written frequency", 0) < 1
    if "typo" in reading.rules or "joining" in reading.rules:
        return False
    if reading.group[0] == "stretched" and reading.features["three in a row"]:
        return reading.group[1] != "ordinary"
    if is_blatant(reading):
        letters = sum(map(str.isalpha, written))
        return letters > ("masking:*" not in reading.features) * 2 and written[0] not in "#@"
    is_rare = reading.features.get("written frequency", 0) < 1.5 or reading.group[0] == "respelt"
    is_word = written.isalpha() and not written.istitle()
    return example.slang and reading.group[1] == "abusive" and is_word and is_rare
