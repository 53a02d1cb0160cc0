"""The words to disguise: a word list's, and those that a locked toxicity model picked.

Neither sees the label.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from veilbench.builders.davidson_obf.tweets import Tweet
from veilbench.errors import VeilbenchError
from veilbench.obfuscation.english.targets import STOPWORDS, words_in

WORD_LIST_SOURCE = "cmu/bad-words.txt"
THRESHOLD = 0.5
SHORTEST_SCORED_WORD = 4


class ToxicityLock(BaseModel):
    """The tweets that scored above the threshold, and which of their words did so alone."""

    format: Literal[1] = 1
    model: str
    revision: str
    tweets_sha256: str
    toxic_ids: list[int]
    toxic_words: list[str]


def decide(
    tweets: Sequence[Tweet],
    score: Callable[[list[str]], Iterable[float]],
    model: str,
    revision: str,
) -> ToxicityLock:
    scores = score([tweet.text for tweet in tweets])
    toxic = [tweet for tweet, value in zip(tweets, scores, strict=True) if value > THRESHOLD]
    words = sorted(
        word
        for word in {word for tweet in toxic for word in words_in(tweet.text)} - STOPWORDS
        if len(word) >= SHORTEST_SCORED_WORD
    )
    return ToxicityLock(
        model=model,
        revision=revision,
        tweets_sha256=_digest(tweets),
        toxic_ids=sorted(tweet.id for tweet in toxic),
        toxic_words=[
            word for word, value in zip(words, score(words), strict=True) if value > THRESHOLD
        ],
    )


def find_targets(tweets: Sequence[Tweet], word_list: Path, lock_path: Path) -> dict[int, list[str]]:
    """Each tweet's distinct target words, in the order in which they appear."""
    lock = read_lock(lock_path)
    if lock.tweets_sha256 != _digest(tweets):
        raise VeilbenchError(
            f"{lock_path} was made for other tweets. Make it again: veilbench lock davidson_obf"
        )
    listed = set(word_list.read_text("utf-8").lower().split("\n")) - STOPWORDS
    either = listed.union(lock.toxic_words)
    toxic_ids = set(lock.toxic_ids)
    return {
        tweet.id: [
            word
            for word in dict.fromkeys(words_in(tweet.text))
            if word in (either if tweet.id in toxic_ids else listed)
        ]
        for tweet in tweets
    }


def read_lock(path: Path) -> ToxicityLock:
    try:
        return ToxicityLock.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise VeilbenchError(
            f"{path} is not a davidson_obf lock of format 1. Upgrade veilbench if the lock is "
            "newer, or make it again: veilbench lock davidson_obf"
        ) from error


def _digest(tweets: Sequence[Tweet]) -> str:
    rows = sorted((tweet.id, tweet.text) for tweet in tweets)
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()
