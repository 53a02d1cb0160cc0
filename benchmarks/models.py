"""Fine-tuning and scoring against stock `transformers` with dynamic padding.

Both sides load the same model, inside the timing, and take the same tweets.
"""

from collections.abc import Callable
from functools import partial

from benchmarks.bench import Bench
from benchmarks.meter import Reading, apart, time_call

SCORING = "unitary/toxic-bert"
PRELOAD = ("veilbench.models.fine_tuning", "transformers.trainer")
_TWEETS_A_SECOND = 32  # Both sides must get the same tweets, so no pilot run sets their number.
_PIPELINE_BATCH = 32

Job = Callable[[list[str], list[int]], object]


def time_model(job: Job, model: str, bench: Bench) -> Reading:
    return apart(_time_model, job, model, bench)


def _time_model(job: Job, model: str, bench: Bench) -> Reading:
    import transformers

    from veilbench.builders.davidson_obf.tweets import load_tweets
    from veilbench.builders.sources import fetch

    tweets = load_tweets(fetch("davidson/labeled_data.csv"))["test"]
    chosen = tweets[: round(_TWEETS_A_SECOND * max(bench.seconds, 2))]
    _, texts, labels = map(list, zip(*chosen, strict=True))
    # Neither side is charged for imports or a download.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    transformers.pipeline("feature-extraction", model, device="cpu")
    return time_call(partial(job, texts, labels), len(texts))


def our_scoring(texts: list[str], labels: list[int]) -> None:
    from veilbench.models.classifier import load_classifier

    load_classifier(SCORING).score(texts)


def stock_scoring(texts: list[str], labels: list[int]) -> None:
    import transformers

    transformers.pipeline("text-classification", SCORING)(texts, batch_size=_PIPELINE_BATCH)
