"""Gather the sources that the `homoglyph` restorer is fitted on.

Nothing is learnt from the corpus's own tweets, from the spellings of an unseen key, or from a test
split.
"""

import json
from pathlib import Path

from tqdm import tqdm

from veilbench.atomic import write_text
from veilbench.builders.davidson_obf.tweets import TWEETS_SOURCE, load_tweets
from veilbench.builders.human_obf.rows import load_rows
from veilbench.builders.oth_homoglyph.spellings import SPELLINGS_SOURCE, is_unseen, load_spellings
from veilbench.builders.sources import fetch, read_rows
from veilbench.builders.splitting import split_by_hash
from veilbench.errors import require_extra
from veilbench.restoration.homoglyph.examples import Examples, honest
from veilbench.restoration.homoglyph.fit_tables import NOTICES, WORD_LISTS, fit_tables
from veilbench.restoration.homoglyph.fit_weights import fit_weights
from veilbench.restoration.homoglyph.model import WEIGHTS_FILE
from veilbench.restoration.homoglyph.words import WordReader, load_tables
from veilbench.restoration.shipped import write_statistics

_HONEST_CONFIGS = ("de", "es", "fr", "it", "nl", "pl", "pt")


def fit(language: str, sources: Path | None, out: Path) -> None:
    require_extra("eval", "Fitting the homoglyph restorer", "disarm", "sklearn")
    spellings = seen_spellings(load_spellings(fetch(SPELLINGS_SOURCE, sources)))
    write_statistics(out, NOTICES, fit_tables(spellings, WORD_LISTS))
    _write_weights(spellings, sources, out)


def seen_spellings(spellings: dict[str, list[str]]) -> dict[str, list[str]]:
    return {key: written for key, written in sorted(spellings.items()) if not is_unseen(key)}


def _write_weights(spellings: dict[str, list[str]], sources: Path | None, out: Path) -> None:
    reader = WordReader(load_tables(out))
    tweets = [tweet.text for tweet in load_tweets(fetch(TWEETS_SOURCE, sources))["train"]]
    every_comment = read_rows(fetch("toxic_spans/comments.csv", sources))
    comments = [row["comment_text"] for row in every_comment]
    comments = [text for text in comments if split_by_hash(text) == "validation"]
    cases = (row for code in _HONEST_CONFIGS for row in load_rows(code, "validation", sources))
    english = tweets[::2] + [" ".join(text.split()[:20]) for text in comments if text.strip()]
    examples = [
        *map(honest, [*comments, *(row.text for row in cases if row.kind == "none")]),
        *Examples(reader.lookalikes, spellings).generate(english, WORD_LISTS),
    ]
    weights = fit_weights(reader, tqdm(examples, "Examples", disable=None))
    write_text(out / WEIGHTS_FILE, json.dumps(weights, indent=0) + "\n")
