"""One epoch of DistilBERT, by our loop and by a stock `Trainer` with dynamic padding."""

import tempfile
from typing import Any

from veilbench.models.training_settings import Training

TRAINED = "distilbert/distilbert-base-uncased"
SETTINGS = Training(epochs=1)


def our_training(texts: list[str], labels: list[int], seed: int = 42, name: str = TRAINED) -> Any:
    from veilbench.models.fine_tuning import Examples, fine_tune

    return fine_tune(name, Examples(texts, labels), SETTINGS, seed=seed)


def stock_training(
    texts: list[str], labels: list[int], seed: int = 42, name: str = TRAINED, **precision: bool
) -> Any:
    """`precision` is `bf16=True` or `fp16=True`."""
    import transformers

    from veilbench.models.device import best_device

    transformers.set_seed(seed)  # The head is drawn before the Trainer exists.
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name)
    tokens = tokenizer(texts, truncation=True, max_length=SETTINGS.max_tokens)["input_ids"]
    rows = [{"input_ids": ids, "label": label} for ids, label in zip(tokens, labels, strict=True)]
    collator = transformers.DataCollatorWithPadding(tokenizer)
    with tempfile.TemporaryDirectory() as scratch:
        arguments = transformers.TrainingArguments(
            scratch,
            num_train_epochs=SETTINGS.epochs,
            learning_rate=SETTINGS.learning_rate,
            per_device_train_batch_size=SETTINGS.batch_size,
            seed=seed,
            use_cpu=best_device().kind == "cpu",  # Without this, it refuses bf16 on a CPU.
            save_strategy="no",
            **precision,
        )
        arguments._n_gpu = min(arguments.n_gpu, 1)  # More would multiply its batch.
        transformers.Trainer(model, arguments, collator, rows).train()
    return model, tokenizer
