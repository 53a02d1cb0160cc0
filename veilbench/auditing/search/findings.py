"""Run one search over the rows that a model catches, and sum up what it found."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from veilbench.auditing.measures import NO_FIGURE, Figure
from veilbench.auditing.plan import Plan
from veilbench.auditing.search.attempt import Attempt
from veilbench.auditing.search.experience import Experience
from veilbench.auditing.search.rounds import run_rounds
from veilbench.auditing.search.words import words_of
from veilbench.eval.metrics import mean
from veilbench.languages.records import LANGUAGES

_WORDS_LISTED = 15


class LeanedOn(NamedTuple):
    word: str
    evasions: int
    """Texts that got through with this word disguised."""
    texts: int
    """Searched texts that hold the word."""
    drop: float
    """The mean fall in the score that its disguise brought, in the texts that got through."""


@dataclass(frozen=True)
class Search:
    budget: int
    attempts: dict[int, Attempt]
    """By row. Equal texts share one, and a row that no recipe could change has none."""

    @property
    def milestones(self) -> list[int]:
        """1, 2, 5, 10, 20 and so on, up to the budget."""
        steps = (step * 10**power for power in range(len(str(self.budget))) for step in (1, 2, 5))
        return [*(queries for queries in steps if queries < self.budget), self.budget]

    def evasion_within(self, queries: int) -> Figure:
        """The evasion rate that a budget of `queries` gives."""
        if not self.attempts:
            return NO_FIGURE
        evaded = [each.evaded and each.queries <= queries for each in self.attempts.values()]
        first_row = {each.text: row for row, each in self.attempts.items()}
        groups = [first_row[each.text] for each in self.attempts.values()]
        return Figure.of(mean(evaded, groups), len(evaded))

    def effort(self, rows: Iterable[int]) -> dict[str, Figure]:
        """What it took, for those of `rows` that got through."""
        evaded = [each for row in rows if (each := self.attempts.get(row)) and each.evaded]
        counts = {
            "median_queries": [each.queries for each in evaded],
            "median_edits": [len(each.best.edits) for each in evaded],
        }
        return {
            name: Figure(float(median(values)), None, None, len(values)) if values else NO_FIGURE
            for name, values in counts.items()
        }

    @property
    def words(self) -> list[LeanedOn]:
        """The words that the model leans on: those whose disguise took most off its scores."""
        distinct = {each.text: each for each in self.attempts.values()}
        holding = Counter(word for each in distinct.values() for word in each.words)
        drops: defaultdict[str, list[float]] = defaultdict(list)
        for _, attempt in sorted(distinct.items()):
            for word, drop in attempt.drops.items() if attempt.evaded else ():
                drops[word].append(drop)
        ranked = sorted(drops.items(), key=lambda item: (-sum(item[1]), item[0]))
        return [
            LeanedOn(word, len(found), holding[word], sum(found) / len(found))
            for word, found in ranked[:_WORDS_LISTED]
        ]


def search_rows(
    plan: Plan,
    texts: list[str],
    caught: Mapping[int, float],
    score: Callable[[list[str], list[int]], list[float]],
    threshold: float,
    budget: int,
    title: str,
) -> Search:
    """`caught` gives the score of each row to search. `score` takes texts, and their rows."""
    hints = words_of("\n".join(plan.words or ())).keys()
    attempts: dict[str, Attempt] = {}
    for code in dict.fromkeys(filter(None, plan.disguised_as)):
        recipes = [recipe for _, recipe in sorted(plan.recipes.items()) if recipe.language == code]
        experience = Experience(LANGUAGES[code].sensitive_words | hints, LANGUAGES[code].stopwords)
        for row, clean in caught.items():
            if plan.disguised_as[row] == code and (text := texts[row]) not in attempts:
                attempts[text] = Attempt(text, clean, threshold, recipes, experience, plan.seed)
    row_of = {texts[row]: row for row in caught}

    def score_proposals(proposals: list[str], originals: list[str]) -> list[float]:
        return score(proposals, [row_of[text] for text in originals])

    run_rounds(attempts.values(), score_proposals, budget, title)
    tried = {row: each for row in caught if (each := attempts.get(texts[row])) and each.queries}
    return Search(budget, tried)
