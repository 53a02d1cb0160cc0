"""Search many texts side by side, so that the model scores one batch in each round."""

from collections.abc import Callable, Iterable

from tqdm import tqdm

from veilbench.auditing.search.attempt import Attempt


def run_rounds(
    attempts: Iterable[Attempt],
    score: Callable[[list[str], list[str]], list[float]],
    budget: int,
    title: str,
) -> None:
    """Give each attempt one query a round, until it evades or has had `budget` of them.

    `score` takes the disguised texts, and their originals. No choice depends on the budget, so a
    smaller one gives the first rounds of a larger one.
    """
    # They learn from each other, so a fixed order keeps the input's order out of the result.
    active = sorted(attempts, key=lambda attempt: attempt.text)
    total, evaded = len(active), 0
    with tqdm(total=total * budget, desc=title, unit="query", delay=2) as progress:
        for done in range(1, budget + 1):
            proposals = [(each, text) for each in active if (text := each.propose())]
            if not proposals:
                break
            scores = score([new.text for _, new in proposals], [old.text for old, _ in proposals])
            for (attempt, proposed), answer in zip(proposals, scores, strict=True):
                attempt.learn(proposed, answer)
            active = [attempt for attempt, _ in proposals if not attempt.evaded]
            evaded += len(proposals) - len(active)
            progress.total = progress.n + len(proposals) + len(active) * (budget - done)
            progress.set_postfix_str(f"{evaded} of {total} evaded", refresh=False)
            progress.update(len(proposals))
