"""Real transformers classifiers, small enough to make and train inside a test."""

import string

import torch
import transformers

WORDS = ("clown", "fool", "idiot", "jerk", "loser", "day", "friend", "good", "nice", "you")


def tiny_classifier(
    folder, labels=("neutral", "toxic"), *, multi_label=False, architecture="bert", max_tokens=64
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
