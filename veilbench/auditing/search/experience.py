"""What the queries so far have shown about a model: which words matter, which recipes work."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field


@dataclass
class Record:
    """Gains from 0 (the score did not fall) to 1 (the text got through)."""

    total: float = 0.0
    tries: float = 0.0

    def add(self, gain: float, weight: float = 1.0) -> None:
        self.total += gain * weight
        self.tries += weight

    def expected(self, guess: float) -> float:
        """The mean gain, with `guess` counted as one more try."""
        return (guess + self.total) / (1 + self.tries)


# First guesses at the gain from disguising a word, and from a recipe that has not been tried.
_LIKELY_WORD, _PLAIN_WORD, _STOPWORD = 0.6, 0.15, 0.03
_NEW_RECIPE = 0.5


@dataclass
class Experience:
    """Shared by all texts of one language, as a person remembers what worked last time."""

    likely_words: Collection[str]
    stopwords: Collection[str]
    words: defaultdict[str, Record] = field(default_factory=lambda: defaultdict(Record))
    recipes: defaultdict[str, Record] = field(default_factory=lambda: defaultdict(Record))

    def of_word(self, word: str) -> float:
        guess = _STOPWORD if word in self.stopwords else _PLAIN_WORD
        return self.words[word].expected(_LIKELY_WORD if word in self.likely_words else guess)

    def of_recipe(self, name: str) -> float:
        return self.recipes[name].expected(_NEW_RECIPE)
