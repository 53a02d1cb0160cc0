"""Run a Korean recipe: draw a level, a rule or a technique for words, and apply it."""

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import partial

from veilbench.languages.records import LANGUAGES
from veilbench.obfuscation.korean.combine import obfuscate_text
from veilbench.obfuscation.korean.rules import LEVELS, RULES
from veilbench.obfuscation.korean.sentence import Sentence
from veilbench.obfuscation.korean.typing_tricks import TRICKS
from veilbench.obfuscation.recipe import Recipe
from veilbench.obfuscation.user_technique import UserTechnique
from veilbench.obfuscation.weighted import Policies
from veilbench.text.edits import EditedText
from veilbench.text.randomness import Draw, below, odds

_RULE_NUMBERS = {rule.name: rule.number for rule in RULES}
_SENSITIVE = tuple(sorted(LANGUAGES["ko"].sensitive_words))
_SHARE_OF_PLAIN_WORDS = 0.3


class KoreanDisguiser:
    def __init__(self, recipe: Recipe, rate: float | None, words: Sequence[str] | None) -> None:
        self._rate, self._words = rate, words
        self._policies = Policies(recipe.policies, self._choice)

    def disguise(self, text: str, draw: Draw) -> EditedText:
        bounds, choices = self._policies.pick(draw)
        return choices[bisect(bounds, draw())](text, draw)

    def _choice(self, technique: str | UserTechnique) -> Callable[[str, Draw], EditedText]:
        if isinstance(technique, UserTechnique):
            return partial(self._word_by_word, technique, technique.name)
        name = technique.removeprefix("ko/")
        if name in TRICKS:
            return partial(self._word_by_word, TRICKS[name], name)
        by_rules = partial(obfuscate_text, rate=self._rate, words=self._words)
        return partial(by_rules, count=LEVELS.get(name, 1), rule=_RULE_NUMBERS.get(name))

    def _word_by_word(
        self, technique: Callable[[str, Draw], str], name: str, text: str, draw: Draw
    ) -> EditedText:
        sentence = Sentence(text, self._words)
        targets = sentence.open_words()
        if self._rate is not None:
            targets = [at for at in targets if draw() < odds(self._rate)]
        elif self._words is None and targets:
            targets = Sentence(text, _SENSITIVE).open_words() or _some_of(targets, draw)
        for at in targets:
            sentence.replace(at, technique, name, draw)
        return sentence.result()


def _some_of(targets: list[int], draw: Draw) -> list[int]:
    certain = targets[below(draw, len(targets))]
    return [at for at in targets if at == certain or draw() < odds(_SHARE_OF_PLAIN_WORDS)]
