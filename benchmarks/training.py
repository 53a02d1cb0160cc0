"""CPU time of fine-tuning: veilbench against a stock `transformers.Trainer` with dynamic padding.

Both load the same model and make one pass over the same tweets, in batches of 16.
"""

import argparse
import tempfile
import time

import datasets
import transformers

from veilbench.models.device import best_device
from veilbench.models.fine_tuning import Examples, fine_tune
from veilbench.models.training_settings import Training

SETTINGS = Training(epochs=1)


def stock_trainer(name: str, rows: datasets.Dataset) -> None:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name)
    tokens = tokenizer(rows[:]["text"], truncation=True, max_length=SETTINGS.max_tokens)
    with tempfile.TemporaryDirectory() as folder:
        arguments = transformers.TrainingArguments(
            folder,
            num_train_epochs=SETTINGS.epochs,
            learning_rate=SETTINGS.learning_rate,
            per_device_train_batch_size=SETTINGS.batch_size,
            save_strategy="no",
            use_cpu=True,
        )
        encoded = datasets.Dataset.from_dict({**tokens, "label": rows[:]["label"]})
        collator = transformers.DataCollatorWithPadding(tokenizer)
        transformers.Trainer(model, arguments, collator, encoded).train()


def ours(name: str, rows: datasets.Dataset) -> None:
    fine_tune(name, Examples(rows[:]["text"], rows[:]["label"]), SETTINGS, seed=42)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", default="out/release")
    parser.add_argument("--model", default="distilbert/distilbert-base-uncased")
    parser.add_argument("--steps", type=int, default=36)
    options = parser.parse_args()
    if best_device().kind != "cpu":
        parser.error("this measures CPU time: hide the GPU with CUDA_VISIBLE_DEVICES=")
    tweets = datasets.load_dataset(f"{options.release}/davidson_obf", "clean", split="train")
    rows = tweets.shuffle(seed=0).select(range(options.steps * SETTINGS.batch_size))
    # Neither side is charged for imports or a download.
    transformers.Trainer, transformers.AutoModel.from_pretrained(options.model)
    seconds = {}
    for train in (stock_trainer, ours):
        start = time.process_time()
        train(options.model, rows)
        seconds[train] = time.process_time() - start
    for train, spent in seconds.items():
        print(f"{train.__name__}: {spent / options.steps:.2f} CPU seconds a step")
    print(f"{seconds[stock_trainer] / seconds[ours]:.2f}x in {best_device().precision}")


if __name__ == "__main__":
    main()
