"""The shipped statistics are what the fit gives, and the fit is blind to all that is held out."""

import pytest

from veilbench.builders.davidson_obf.tweets import Tweet
from veilbench.cli.main import main
from veilbench.fitting.english import count_tweets
from veilbench.restoration.english import vocabulary
from veilbench.restoration.homoglyph import lookalikes
from veilbench.restoration.shipped import FILE_NAME, read_statistics

TRAIN = [Tweet(row_id, "you silly clown", 1) for row_id in (1, 2, 3)]


def counted(train=(), test=()):
    tweets = [*TRAIN, *train, *test]
    targets = {tweet.id: tweet.text.split()[-1:] for tweet in tweets}
    return count_tweets({"train": [*TRAIN, *train], "test": list(test)}, targets)


def fools(*ids):
    return [Tweet(row_id, "what a fool", 1) for row_id in ids]


def test_only_training_tweets_and_their_targets_are_counted():
    assert counted()["targets"] == {"clown": 3}
    assert counted(train=fools(4, 5, 6))["targets"] == {"clown": 3, "fool": 3}
    assert counted(test=fools(4, 5, 6)) == counted()
    assert counted(train=fools(10, 20, 30)) == counted(), "the tuning slice was counted"


def test_a_pair_from_a_single_tweet_is_not_kept():
    repeated = Tweet(4, "so rare so rare so rare", 0)
    assert set(counted(train=[repeated])["pairs"]) == {"you silly", "silly clown"}


def test_the_shipped_english_statistics_are_the_fit(real_sources, tmp_path):
    assert main(["fit", "en", "--sources", str(real_sources), "--out", str(tmp_path)]) == 0
    assert read_statistics(tmp_path) == read_statistics(vocabulary.FOLDER)


@pytest.mark.parametrize("folder", [vocabulary.FOLDER, lookalikes.FOLDER])
def test_shipped_statistics_are_small_and_carry_their_notices(folder):
    assert (folder / FILE_NAME).stat().st_size < 2_000_000
    statistics = read_statistics(folder)
    credited = {
        name for notice in statistics["notices"] for name in notice.split(":")[0].split(", ")
    }
    assert credited == statistics.keys() - {"format", "notices"}
