"""One epoch of DistilBERT, by our loop and by a stock `Trainer` with dynamic padding."""

import tempfile
from typing import Any

from veilbench.models.training_settings import Training

TRAINED = "distilbert/distilbert-base-uncased"
_SETTINGS = Training(epochs=1)


def our_training(texts: list[str], labels: list[int], seed: int = 42) -> Any:
    from veilbench.models.fine_tuning import Examples, fine_tune

    return fine_tune(TRAINED, Examples(texts, labels), _SETTINGS, seed=seed)


def stock_training(texts: list[str], labels: list[int], seed: int = 42, bf16: bool = False) -> Any:
    import datasets
    import transformers

    transformers.set_seed(seed)  # The head is drawn before the Trainer exists.
    tokenizer = transformers.AutoTokenizer.from_pretrained(TRAINED)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(TRAINED)
    tokens = tokenizer(texts, truncation=True, max_length=_SETTINGS.max_tokens)
    encoded = datasets.Dataset.from_dict({**tokens, "label": labels})
    collator = transformers.DataCollatorWithPadding(tokenizer)
    with tempfile.TemporaryDirectory() as scratch:
        arguments = transformers.TrainingArguments(
            scratch,
            num_train_epochs=_SETTINGS.epochs,
            learning_rate=_SETTINGS.learning_rate,
            per_device_train_batch_size=_SETTINGS.batch_size,
            seed=seed,
            bf16=bf16,
            use_cpu=bf16,  # Without this, it refuses bf16 on a CPU.
            save_strategy="no",
        )
        transformers.Trainer(model, arguments, collator, encoded).train()
    return model, tokenizer
