"""Fine-tuning and scoring against stock `transformers` with dynamic padding.

Both sides load the same model, inside the timing, and take the same tweets.
"""

from collections.abc import Callable
from functools import partial

from benchmarks.bench import Bench
from benchmarks.meter import Reading, apart, time_call

TRAINED = "distilbert/distilbert-base-uncased"
SCORING = "unitary/toxic-bert"
PRELOAD = ("datasets", "veilbench.models.fine_tuning", "transformers.trainer")
_TWEETS_A_SECOND = 32  # Both sides must get the same tweets, so no pilot run sets their number.
_PIPELINE_BATCH = 32

Job = Callable[[list[str], list[int], Bench], None]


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
    return time_call(partial(job, texts, labels, bench), len(texts))


def our_training(texts: list[str], labels: list[int], bench: Bench) -> None:
    from veilbench.models.fine_tuning import Examples, fine_tune
    from veilbench.models.training_settings import Training

    fine_tune(TRAINED, Examples(texts, labels), Training(epochs=1), seed=42)


def stock_training(texts: list[str], labels: list[int], bench: Bench) -> None:
    import datasets
    import transformers

    from veilbench.models.training_settings import Training

    settings = Training(epochs=1)
    tokenizer = transformers.AutoTokenizer.from_pretrained(TRAINED)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(TRAINED)
    tokens = tokenizer(texts, truncation=True, max_length=settings.max_tokens)
    arguments = transformers.TrainingArguments(
        str(bench.scratch / "trainer"),
        num_train_epochs=settings.epochs,
        learning_rate=settings.learning_rate,
        per_device_train_batch_size=settings.batch_size,
        save_strategy="no",
        disable_tqdm=True,
    )
    encoded = datasets.Dataset.from_dict({**tokens, "label": labels})
    collator = transformers.DataCollatorWithPadding(tokenizer)
    transformers.Trainer(model, arguments, collator, encoded).train()


def our_scoring(texts: list[str], labels: list[int], bench: Bench) -> None:
    from veilbench.models.classifier import load_classifier

    load_classifier(SCORING).score(texts)


def stock_scoring(texts: list[str], labels: list[int], bench: Bench) -> None:
    import transformers

    transformers.pipeline("text-classification", SCORING)(texts, batch_size=_PIPELINE_BATCH)
