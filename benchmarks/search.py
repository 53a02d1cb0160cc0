"""The audit's search beside DeepWordBug and random draws: same model, rows and budget."""

import argparse
import csv
import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from tqdm import tqdm

from veilbench import audit, obfuscate, restore_batch
from veilbench.auditing.result import Audit
from veilbench.builders.sources import fetch
from veilbench.models.user_classifier import load_user_classifier
from veilbench.text.randomness import keyed_rank

Score = Callable[[list[str]], list[float]]
SOURCE = "hatecheck/test_suite_cases.csv"


class Result(NamedTuple):
    evaded: bool
    queries: int
    edits: int


def write_test_cases(path: Path) -> Path:
    """HateCheck's odd templates. The search's constants were chosen on the even ones."""
    with fetch(SOURCE).open(encoding="utf-8", newline="") as file:
        cases = [case for case in csv.DictReader(file) if int(case["templ_id"]) % 2]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = ((case["test_case"], case["label_gold"]) for case in cases)
        csv.writer(file).writerows([("text", "label"), *rows])
    return path


def random_draws(texts: list[str], score: Score, budget: int, found: Audit) -> list[Result]:
    """Best of N: each query is a new draw of a random recipe, on the words that it chooses."""
    recipes, seed = list(found.plan.recipes), found.plan.seed
    results = dict.fromkeys(texts, Result(False, budget, 0))
    for query in tqdm(range(1, budget + 1), desc="random draws"):
        draws = {}
        for text in (text for text, result in results.items() if not result.evaded):
            key = f"{query} {text}"
            recipe = recipes[keyed_rank(seed, "recipe", key) % len(recipes)]
            draws[text] = obfuscate(text, recipe, seed=seed, key=key)
        scores = score([draw.text for draw in draws.values()])
        for (text, draw), answer in zip(draws.items(), scores, strict=True):
            if answer < found.threshold:
                results[text] = Result(True, query, len(draw.edits))
    return [results[text] for text in texts]


def deepwordbug(texts: list[str], score: Score, budget: int, python: Path) -> list[Result]:
    # Isolated, or the files beside the script would pass for top-level modules.
    command = [python, "-I", Path(__file__).with_name("deepwordbug.py")]
    results = []
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer,
        tqdm(total=len(texts), desc="DeepWordBug") as progress,
    ):
        print(
            json.dumps({"texts": texts, "budget": budget, "seed": 0}), file=peer.stdin, flush=True
        )
        for message in map(json.loads, peer.stdout):
            if isinstance(message, list):
                print(json.dumps(score(message)), file=peer.stdin, flush=True)
            else:
                results.append(Result(**message))
                progress.update()
    if peer.returncode:
        raise SystemExit("DeepWordBug failed; its message is above.")
    return results


def table_line(name: str, results: list[Result], budgets: list[int]) -> str:
    evaded = [result for result in results if result.evaded]
    shares = [sum(each.queries <= n for each in evaded) / len(results) for n in budgets]
    medians = [
        f"{median(getattr(each, field) for each in evaded):g}" if evaded else "-"
        for field in ("queries", "edits")
    ]
    spent = f"{mean(each.queries for each in results):.1f}"
    cells = [name, len(results), *(f"{share:.0%}" for share in shares), spent, *medians]
    return f"| {' | '.join(map(str, cells))} |"


def scorers(name: str) -> dict[str, Score]:
    """By the prefix of the audit's metrics. A text that was scored once is not run again."""
    model, known = load_user_classifier(name), {}

    def alone(texts: list[str]) -> list[float]:
        new = [text for text in dict.fromkeys(texts) if text not in known]
        known.update(zip(new, model.score(new) if new else [], strict=True))
        return [known[text] for text in texts]

    def restored(texts: list[str]) -> list[float]:
        return alone([result.text for result in restore_batch(texts, "en")])

    return {"": alone, "restored_": restored}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.search", description=__doc__)
    add = parser.add_argument
    add("--model", default="unitary/toxic-bert", help="default: %(default)s")
    add("--rows", type=int, default=300, help="default: %(default)s")
    add("--budget", type=int, default=50, help="default: %(default)s")
    add("--textattack", type=Path, metavar="PYTHON", help="a Python that has TextAttack")
    add("--out", type=Path, default="out/search", metavar="DIR", help="default: %(default)s")
    options = parser.parse_args()
    budget, cases = options.budget, write_test_cases(options.out / "hatecheck-test.csv")

    wall, cpu = time.perf_counter(), time.process_time()
    found = audit(
        cases, options.model, sample=options.rows, search=budget, rates=[], out=options.out
    )
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"The audit, with both searches: {cpu:.0f} s of CPU, {wall:.0f} s by the clock.\n")

    budgets = sorted({min(n, budget) for n in (5, 10, 25, budget)})
    titles = ["Search", "Rows", *(f"In {n}" for n in budgets), "Queries a row"]
    titles += ["Median queries", "Median words"]
    print(f"| {' | '.join(titles)} |\n{'|--' * len(titles)}|")
    for prefix, score in scorers(options.model).items():
        attempts = found.searches[prefix].attempts.values()
        texts = [each.text for each in attempts]
        suffix = ", restored first" if prefix else ""
        ours = [Result(each.evaded, each.queries, len(each.best.edits)) for each in attempts]
        print(table_line(f"veilbench{suffix}", ours, budgets), flush=True)
        if options.textattack:
            theirs = deepwordbug(texts, score, budget, options.textattack)
            print(table_line(f"DeepWordBug{suffix}", theirs, budgets), flush=True)
        draws = random_draws(texts, score, budget, found)
        print(table_line(f"Random draws{suffix}", draws, budgets), flush=True)


if __name__ == "__main__":
    main()
