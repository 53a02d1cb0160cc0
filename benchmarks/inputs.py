"""Real texts in any number, no two of them equal."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from benchmarks.bench import Bench
from benchmarks.meter import apart

_TEXTS_IN_A_LONG_ONE = 100
# Restorers get a new disguise of each text, since repeated words would flatter their caches.
_DISGUISED = {
    "disguised tweets": ("tweets", "en/mixed"),
    "disguised comments": ("comments", "ko/hard"),
}


class Input(NamedTuple):
    kind: str
    size: int
    long: bool = False

    def __str__(self) -> str:
        return f"{self.size:,} {'long ' * self.long}{self.kind}"


def texts_of(bench: Bench, source: Input, size: int, *, spare: bool = False) -> list[str]:
    """`spare` texts come from the other end of the corpus, for warming up."""
    kind, recipe = _DISGUISED.get(source.kind, (source.kind, None))
    pool = json.loads((bench.scratch / f"{kind}.json").read_text())
    joined = _TEXTS_IN_A_LONG_ONE if source.long else 1
    texts = list(islice(_distinct(pool[::-1] if spare else pool), size * joined))
    if recipe:
        from veilbench import obfuscate_batch

        texts = [result.text for result in obfuscate_batch(texts, recipe)]
    return [" ".join(texts[at : at + joined]) for at in range(0, len(texts), joined)]


def save_corpus(bench: Bench, source: Input) -> None:
    kind, _ = _DISGUISED.get(source.kind, (source.kind, None))
    if not (bench.scratch / f"{kind}.json").exists():
        apart(_save_corpus, bench, kind)


def _save_corpus(bench: Bench, kind: str) -> None:
    from veilbench.builders.davidson_obf.tweets import clean
    from veilbench.builders.korean_comments import read_comments
    from veilbench.builders.sources import fetch, read_rows
    from veilbench.storage.release import read_release
    from veilbench.text.randomness import keyed_rank

    if kind == "tweets":
        texts = [clean(row["tweet"]) for row in read_rows(fetch("davidson/labeled_data.csv"))]
    elif kind == "raw tweets":
        texts = [row["tweet"] for row in read_rows(fetch("tweets/train_tweet.csv"))]
    elif kind == "comments":
        texts = read_comments().test
    else:
        tables = read_release(bench.corpus("oth_homoglyph")).tables
        texts = tables["augmented"]["test"]["text"].to_pylist()
    shuffled = sorted(set(texts), key=lambda text: keyed_rank(0, "benchmark", text))
    (bench.scratch / f"{kind}.json").write_text(json.dumps(shuffled))


def _distinct(pool: list[str]) -> Iterator[str]:
    """The texts themselves, and then the first half of one with the second half of another."""
    yield from pool
    seen = set(pool)
    cuts = [text.find(" ", len(text) // 2) + 1 for text in pool]
    heads = [text[:cut] for text, cut in zip(pool, cuts, strict=True)]
    tails = [text[cut:] for text, cut in zip(pool, cuts, strict=True)]
    for shift in range(1, len(pool)):
        for head, tail in zip(heads, tails[shift:] + tails[:shift], strict=True):
            if (text := head + tail) not in seen:
                seen.add(text)
                yield text
