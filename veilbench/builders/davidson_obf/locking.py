"""Run the toxicity model and record what it decided."""

from pathlib import Path

from veilbench.atomic import write_text
from veilbench.builders.davidson_obf.targets import ToxicityLock, decide
from veilbench.builders.davidson_obf.tweets import load_tweets
from veilbench.models.toxicity import ToxicityModel


def write_lock(tweets_file: Path, model: ToxicityModel, out: Path) -> ToxicityLock:
    tweets = [tweet for split in load_tweets(tweets_file).values() for tweet in split]
    # A local model is recorded by its folder's name, since a lock is published.
    name = Path(model.name).name if Path(model.name).is_dir() else model.name
    lock = decide(tweets, model.score, name, model.revision)
    write_text(out, lock.model_dump_json(indent=0) + "\n")
    return lock
