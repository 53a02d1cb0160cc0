"""Reads what the `ko` restorer is fitted on. No test split is used."""

import gzip
import os
from hashlib import sha256
from pathlib import Path

from veilbench.builders.korean_comments import read_comments
from veilbench.builders.kotox.pairs import load_pairs, source_name
from veilbench.builders.sources import fetch
from veilbench.builders.splitting import split_by_hash
from veilbench.errors import VeilbenchError, require_extra
from veilbench.obfuscation.korean.rules import LEVELS
from veilbench.restoration.korean.learning.examples import Example, Texts

_REVIEWS = "nsmc/reviews.txt.gz"
_REVIEWS_SHA256 = "0418b86efbe1b0f182add903ddd59a400212af01c6f6fc36cb062577cd4aa7e9"


def fit(language: str, sources: Path | None, out: Path) -> None:
    require_extra("eval", "Fitting the Korean restorer", "sklearn")
    from veilbench.restoration.korean.fit import fit_statistics
    from veilbench.restoration.korean.statistics import save_statistics

    save_statistics(*fit_statistics(*read_texts(sources)), out)


def read_texts(sources: Path | None) -> tuple[Texts, Texts]:
    """The texts that are counted, and other texts on which the weights are fitted."""
    reviews, comments = _reviews(sources), read_comments(sources)
    lines = fetch("curse/dataset.txt", sources).read_text("utf-8").splitlines()
    posts = [line.rpartition("|")[0] for line in lines]
    forum = [" ".join(p.split()) for p in posts if split_by_hash(p) == "validation"]
    counted = [review for row, review in enumerate(reviews) if row % 40]
    return (
        Texts(_authors(sources, "train"), comments.training + forum[::2], counted),
        Texts(_authors(sources, "validation"), comments.tuning + forum[1::2], reviews[::40]),
    )


def _authors(sources: Path | None, split: str) -> list[Example]:
    files = {name: fetch(name, sources) for name in (source_name(lv, split) for lv in LEVELS)}
    return [
        Example(clean, disguised, frozenset(pair.rules))
        for level in LEVELS
        for pair in load_pairs(files, level, split)
        for clean, disguised in (
            (pair.neutral, pair.neutral_obfuscated),
            (pair.toxic, pair.toxic_obfuscated),
        )
    ]


def _reviews(sources: Path | None) -> list[str]:
    """The file is derived from the corpus's repository, so there is no address to download."""
    path = Path(sources or os.environ.get("VEILBENCH_SOURCES", ""), _REVIEWS)
    content = gzip.decompress(path.read_bytes()) if path.is_file() else b""
    if sha256(content).hexdigest() != _REVIEWS_SHA256:
        raise VeilbenchError(
            f"{path} is missing or has the wrong checksum. Make it as docs/restoring-korean.md "
            "says under Refitting, and name the folder that holds nsmc/ with --sources."
        )
    return list(dict.fromkeys(content.decode().splitlines()))
