"""Time our training beside a stock Trainer's on the best device, with no network or corpus.

It needs torch, transformers and accelerate. The model has DistilBERT's shape and random weights,
and the texts are made up, with about the lengths of tweets.
"""

import argparse
import contextlib
import io
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
import transformers

from benchmarks.trainers import our_training, stock_training
from veilbench.models.device import Device, best_device

_SPECIAL = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")
_WARM_UP_ROWS = 32


def save_model(folder: str, layers: int) -> list[str]:
    """Returns its words, each of which is one token."""
    config = transformers.DistilBertConfig(n_layers=layers)
    words = [f"w{number}" for number in range(config.vocab_size - len(_SPECIAL))]
    vocabulary = {piece: number for number, piece in enumerate([*_SPECIAL, *words])}
    transformers.DistilBertTokenizer(vocab=vocabulary).save_pretrained(folder)
    transformers.DistilBertModel(config).save_pretrained(folder)
    return words


def made_up_rows(words: list[str], rows: int) -> tuple[list[str], list[int]]:
    """Word frequencies follow Zipf's law, since our loop gains from the words that never occur."""
    random = np.random.RandomState(0)
    lengths = random.gamma(3, 6, rows).astype(int) + 1
    weights = 1 / np.arange(1, len(words) + 1)
    drawn = random.choice(words, lengths.sum(), p=weights / weights.sum())
    texts = [" ".join(text) for text in np.split(drawn, lengths.cumsum()[:-1])]
    return texts, random.randint(2, size=rows).tolist()


def seconds_for(work: Callable[[], object], device: Device) -> float:
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        work()
    # A GPU is still working when the call returns.
    torch.get_device_module(device.kind).synchronize()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu", description=__doc__)
    add = parser.add_argument
    add("--rows", type=int, help="default: 8,000 on a GPU, else 320")
    add("--layers", type=int, default=6, help="default: %(default)s")
    add("--repeats", type=int, default=3, help="default: %(default)s")
    options, device = parser.parse_args(), best_device()
    rows = options.rows or (320 if device.kind == "cpu" else 8000)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    ours = f"veilbench in {device.precision}"
    sides = {ours: our_training, "Trainer in fp32": stock_training}
    # Not the Trainer's default, but it shows how much of our lead is the precision.
    if device.precision != "fp32":
        half = partial(stock_training, **{device.precision: True})
        sides[f"Trainer in {device.precision}"] = half
    times: dict[str, list[float]] = {side: [] for side in sides}
    with tempfile.TemporaryDirectory() as folder:
        texts, labels = made_up_rows(save_model(folder, options.layers), rows)
        for size in (_WARM_UP_ROWS, *[rows] * options.repeats):
            for side, train in sides.items():
                work = partial(train, texts[:size], labels[:size], name=folder)
                times[side].append(seconds_for(work, device))

    hardware = torch.cuda.get_device_name() if device.kind == "cuda" else device.kind
    print(f"{hardware}, torch {torch.__version__}, transformers {transformers.__version__}")
    print(f"One epoch of {rows:,} rows, loading included; the median of {options.repeats}")
    medians = {side: statistics.median(found[1:]) for side, found in times.items()}
    for side, seconds in medians.items():
        print(f"{side:<18} {rows / seconds:8,.1f} rows/s {seconds / medians[ours]:6.2f}x our time")


if __name__ == "__main__":
    main()
