"""The search on one text: which disguise to try next, and what to keep of it.

Each query adds one disguised word to those kept so far, or disguises a kept word in another way.
It is kept if the score falls enough. While nothing helps, which is all that a model with only
labels ever shows, the queries change more and more words at once.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from veilbench.auditing.search.experience import Experience, Record
from veilbench.auditing.search.words import disguise_word, words_of
from veilbench.obfuscation.recipe import Recipe
from veilbench.text.edits import Edit, EditedText, edited
from veilbench.text.limits import MAX_TEXT_BYTES
from veilbench.text.randomness import DRAW_RANGE, keyed_draws, keyed_rank

# Chosen on HateCheck's even templates and on tweets, never on the odd ones that the manual reports.
_WORTH_A_WORD = 0.15  # the share of the way to the threshold that one more word must bring
_STALLS_PER_WORD = 3  # after this many fruitless queries, each query changes one more word
_STALLS_TO_ALL = 40  # and after this many, every word of even a long text
_WORD_GREED, _RECIPE_GREED = 4, 4  # how strongly a draw favours the best so far
_AGAIN = 0.15  # what is left to gain from a word that is already disguised
_UNMOVED = 0.1  # how much a query counts against a word when it leaves the score as it was
_NOISE = 1e-3
_REDRAWS = 8
_LEAST = 0.005  # Nothing is ruled out for good.


class _Change(NamedTuple):
    recipe: str
    edits: list[Edit]


class Attempt:
    def __init__(
        self,
        text: str,
        score: float,
        threshold: float,
        recipes: Sequence[Recipe],
        experience: Experience,
        seed: int,
    ) -> None:
        self.text = text
        self.best = EditedText(text, ())
        self.score = score
        self.queries = 0
        self.drops: defaultdict[str, float] = defaultdict(float)
        """How far each kept word brought the score down."""
        self.words = words_of(text)
        self._threshold, self._recipes, self._experience = threshold, recipes, experience
        self._seed = keyed_rank(seed, "search", text)
        self._draw = keyed_draws(self._seed, "search", "")
        self._kept: dict[str, _Change] = {}
        self._changes: dict[str, _Change] = {}
        self._records: defaultdict[str, Record] = defaultdict(Record)
        self._used: Counter[tuple[str, str]] = Counter()
        self._asked = {hash(text)}
        self._stalls = 0

    @property
    def evaded(self) -> bool:
        return self.score < self._threshold

    def propose(self) -> EditedText | None:
        """A text that was not asked about yet, or None when the recipes give no more."""
        for redraw in range(_REDRAWS):
            self._changes = self._draw_changes(self._words_at_once() + redraw // 2)
            changes = (self._kept | self._changes).values()
            result = edited(self.text, sorted(edit for each in changes for edit in each.edits))
            if hash(result.text) not in self._asked and len(result.text.encode()) <= MAX_TEXT_BYTES:
                self._asked.add(hash(result.text))
                return result
        return None

    def learn(self, proposed: EditedText, score: float) -> None:
        """Take in the model's score for the last proposal."""
        self.queries += 1
        gain = self._gain(score)
        share = 1 / len(self._changes)
        # An unmoved score says little about a word: the disguise may just have been undone.
        moved = abs(_log_odds(score) - _log_odds(self.score)) > _NOISE
        evidence = share if moved else share * _UNMOVED
        for word, change in self._changes.items():
            if word not in self._kept:
                self._experience.words[word].add(gain, evidence)
            self._experience.recipes[change.recipe].add(gain, share)
            self._records[word].add(gain * share, evidence)
        added = len(self._changes.keys() - self._kept.keys())
        needed = _WORTH_A_WORD * added / (1 + self._stalls / _STALLS_PER_WORD)
        if score < self._threshold or gain > needed:
            for word in self._changes:
                self.drops[word] += (self.score - score) * share
            self._kept |= self._changes
            self.best, self.score = proposed, score
        self._stalls = 0 if gain > _WORTH_A_WORD else self._stalls + 1

    def _gain(self, score: float) -> float:
        """The share of the way to the threshold, in log odds, since sure models crowd near 1."""
        if score < self._threshold:
            return 1.0
        way = _log_odds(self.score) - _log_odds(self._threshold)
        return max(0.0, _log_odds(self.score) - _log_odds(score)) / way if way else 0.0

    def _words_at_once(self) -> int:
        of_a_long_text = int(len(self.words) * (self._stalls / _STALLS_TO_ALL) ** 2)
        return 1 + max(self._stalls // _STALLS_PER_WORD, of_a_long_text)

    def _draw_changes(self, count: int) -> dict[str, _Change]:
        changes = {}
        for word in sorted(self.words, key=self._word_rank, reverse=True):
            if change := self._disguise(word):
                changes[word] = change
                if len(changes) == count:
                    break
        return changes

    def _word_rank(self, word: str) -> float:
        expected = self._records[word].expected(self._experience.of_word(word))
        if word in self._kept:
            expected *= _AGAIN
        return self._lottery(max(expected, _LEAST) ** _WORD_GREED)

    def _disguise(self, word: str) -> _Change | None:
        def rank(recipe: Recipe) -> float:
            expected = max(self._experience.of_recipe(recipe.name), _LEAST)
            return self._lottery(expected**_RECIPE_GREED / (1 + self._used[word, recipe.name]))

        for recipe in sorted(self._recipes, key=rank, reverse=True):
            self._used[word, recipe.name] += 1
            key = f"{word} {recipe.name} {self._used[word, recipe.name]}"
            if edits := disguise_word(self.text, self.words[word], recipe, self._seed, key):
                return _Change(recipe.name, edits)
        return None

    def _lottery(self, weight: float) -> float:
        """Sorting by this draws without replacement, in proportion to the weights."""
        return log((self._draw() + 0.5) / DRAW_RANGE) / weight


def _log_odds(probability: float) -> float:
    return log((probability + 1e-9) / (1 - probability + 1e-9))
