"""Compare the F1 of our training with a stock Trainer's, over several seeds. Resumes if killed."""

import argparse
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeAlias

import transformers
from sklearn.metrics import f1_score

from benchmarks.trainers import our_training, stock_training
from veilbench.atomic import write_text
from veilbench.eval.corpora import ReleasedCorpus
from veilbench.eval.metrics import THRESHOLD

_SEEDS = (42, 43, 44)
_TEST_SETS = ("clean", "mixed")

Flag: TypeAlias = Callable[[list[str]], list[bool]]


def _ours(texts: list[str], labels: list[int], seed: int) -> Flag:
    classifier = our_training(texts, labels, seed)
    return lambda tests: list(classifier.score(tests).probabilities >= THRESHOLD)


def _stock(texts: list[str], labels: list[int], seed: int) -> Flag:
    model, tokenizer = stock_training(texts, labels, seed)
    pipeline = transformers.pipeline("text-classification", model.eval(), tokenizer=tokenizer)
    return lambda tests: [answer["label"] == "LABEL_1" for answer in pipeline(tests, batch_size=8)]


def _f1(corpus: ReleasedCorpus, train: Callable[[list[str], list[int]], Flag]) -> list[float]:
    rows = corpus.rows("clean", "train")[:]
    flag = train(rows["text"], rows["label"])
    tests = [corpus.rows(config, "test")[:] for config in _TEST_SETS]
    return [float(f1_score(test["label"], flag(test["text"]))) for test in tests]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.seeds", description=__doc__)
    add = parser.add_argument
    add("--out", type=Path, default="out/bench", metavar="DIR", help="default: %(default)s")
    add("--release", default="out/release", metavar="DIR", help="default: %(default)s")
    options = parser.parse_args()
    corpus = ReleasedCorpus(options.release, "davidson_obf")
    for side, train in (("veilbench", _ours), ("Trainer", _stock)):
        for seed in _SEEDS:
            path = options.out / "seeds" / f"{side}-{seed}.json"
            if not path.is_file():
                write_text(path, json.dumps(_f1(corpus, partial(train, seed=seed))))
            scores = zip(_TEST_SETS, json.loads(path.read_bytes()), strict=True)
            print(f"{side}, seed {seed}:", ", ".join(f"{name} {f1:.3f}" for name, f1 in scores))


if __name__ == "__main__":
    main()
