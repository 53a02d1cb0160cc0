"""Real transformers classifiers, small enough to make and train inside a test."""

import string

import torch
import transformers

from veilbench.models.fine_tuning import Examples
from veilbench.models.training_settings import Training

WORDS = ("clown", "fool", "idiot", "jerk", "loser", "day", "friend", "good", "nice", "you")
_ALTERNATING = ["clown", "day", "fool", "friend", "idiot", "good", "jerk", "nice"]
EXAMPLES = Examples([f"{'you ' * n}{word}" for n in range(4) for word in _ALTERNATING], [1, 0] * 16)
SETTINGS = Training(epochs=12, learning_rate=1e-2, batch_size=8)


def plain_logits(folder, texts):
    """What transformers gives for one text at a time, with no padding and no shortcuts."""
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    with torch.no_grad():
        return torch.cat([model(torch.tensor([tokenizer.encode(text)])).logits for text in texts])


def scores(trained):
    """On the examples, and last on a text with tokens that training never saw."""
    return trained.score([*EXAMPLES.texts, "loser 42"]).probabilities


def tiny_classifier(
    folder,
    labels=("neutral", "toxic"),
    *,
    multi_label=False,
    architecture="bert",
    max_tokens=64,
    dropout=True,
):
    """Save a classifier with seeded random weights in `folder`, and return the folder.

    With `labels=None` it is a bare encoder, with no classification head.
    """
    characters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *characters]
    pieces += [f"##{character}" for character in characters]
    tokenizer = transformers.BertTokenizer(
        vocab={piece: number for number, piece in enumerate(pieces)}, model_max_length=max_tokens
    )
    config = transformers.AutoConfig.for_model(
        architecture,
        vocab_size=len(pieces),
        pad_token_id=1,
        max_position_embeddings=max_tokens,
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        initializer_range=0.1,
        **{"hidden_dim" if architecture == "distilbert" else "intermediate_size": 32},
    )
    if not dropout:
        rates = [name for name, rate in config.to_dict().items() if "dropout" in name and rate]
        config.update(dict.fromkeys(rates, 0.0))
    maker = transformers.AutoModel
    if labels:
        maker = transformers.AutoModelForSequenceClassification
        config.id2label = dict(enumerate(labels))
        config.label2id = {label: number for number, label in enumerate(labels)}
        config.problem_type = "multi_label_classification" if multi_label else None
    with torch.random.fork_rng():
        torch.manual_seed(0)
        maker.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
