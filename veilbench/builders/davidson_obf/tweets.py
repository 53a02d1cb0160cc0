"""Davidson et al.'s tweets: cleaned, balanced and split."""

import html
import re
from pathlib import Path
from typing import NamedTuple

from veilbench.builders.sources import read_rows
from veilbench.builders.splitting import hold_out
from veilbench.text.protected import URL_PLACEHOLDER, USER_PLACEHOLDER
from veilbench.text.randomness import keyed_rank

TWEETS_SOURCE = "davidson/labeled_data.csv"
TEST_SHARE = 0.2

_NEITHER = "2"
_ENTITY = re.compile(r"&(?:amp;)*(#\d+|[a-z]+);")
# Retweets were cut at 140 characters, often inside a link.
_LINK = re.compile(
    r"(?:https?:/|\bwww\.|\bpic\.twitter\.com/|\bbit\.ly/)[!#-~]*…?|\bht(?:t|tps?:?)?…",
    re.ASCII | re.IGNORECASE,
)
_HANDLE = re.compile(r"[\w.]+@\w+\.com\b|@\w+", re.ASCII)


class Tweet(NamedTuple):
    id: int
    text: str
    label: int


def clean(text: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text)
    return _HANDLE.sub(USER_PLACEHOLDER, _LINK.sub(URL_PLACEHOLDER, text)).strip()


def load_tweets(path: Path) -> dict[str, list[Tweet]]:
    """Every neutral tweet and as many toxic ones, by split. No seed changes the choice."""
    rows = read_rows(path)
    neutral = [row for row in rows if row["class"] == _NEITHER]
    toxic = [row for row in rows if row["class"] != _NEITHER]
    toxic.sort(key=lambda row: keyed_rank(0, "davidson_obf/sample", row[""]))
    tweets = sorted(
        Tweet(int(row[""]), clean(row["tweet"]), label)
        for label, chosen in enumerate((neutral, toxic[: len(neutral)]))
        for row in chosen
    )
    per_class = round(len(neutral) * TEST_SHARE)
    return hold_out(tweets, {0: per_class, 1: per_class}, "davidson_obf/test")
