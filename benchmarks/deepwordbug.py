"""TextAttack's DeepWordBug, run by benchmarks.search in a Python that has TextAttack.

The two talk in JSON lines, so that the model is the very one that our search met. This side reads
a job, writes lists of texts and reads their scores, and ends each row with its result.
"""

import json
import random
import sys

import numpy as np


def main() -> None:
    channel, sys.stdout = sys.stdout, sys.stderr
    from textattack.attack_recipes import DeepWordBugGao2018
    from textattack.attack_results import SuccessfulAttackResult
    from textattack.models.wrappers import ModelWrapper

    def send(message: object) -> None:
        print(json.dumps(message), file=channel, flush=True)

    class Parent(ModelWrapper):
        model = None

        def __call__(self, texts: list[str]) -> np.ndarray:
            send(list(texts))
            return np.array([[1 - score, score] for score in json.loads(input())])

    job = json.loads(input())
    random.seed(job["seed"])
    np.random.seed(job["seed"])
    attack = DeepWordBugGao2018.build(Parent())
    # TextAttack counts the clean text as a query, and we do not.
    attack.goal_function.query_budget = job["budget"] + 1
    for text in job["texts"]:
        result = attack.attack(text, 1)
        changed = result.perturbed_result.attacked_text.attack_attrs["modified_indices"]
        evaded = isinstance(result, SuccessfulAttackResult)
        send({"evaded": evaded, "queries": result.num_queries - 1, "edits": len(changed)})


if __name__ == "__main__":
    main()
