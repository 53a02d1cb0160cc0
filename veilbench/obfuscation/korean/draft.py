"""A text on its way through the rules."""

from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from veilbench.obfuscation.korean.rewriter import Rewriter
from veilbench.text.edits import Edit, EditedText, edited
from veilbench.text.hangul import compose_syllables, has_conjoining_letters, split_at_runs
from veilbench.text.protected import blank_protected
from veilbench.text.randomness import Draw, below


class Step(NamedTuple):
    """A rule, ready to run. Sets of rules are bit masks, which keeps the inner loop short."""

    number: int
    name: str
    rate: float
    rewriter: Rewriter
    bit: int
    blocked_by: int
    needs_changed_word: bool
    moves_spaces: bool


class Draft:
    """The words of a text, each with the rules that have changed it so far.

    A word here is a run of syllables. Nothing else is ever handed to a rule, so punctuation, bare
    letters, emoji, other scripts and links cannot be damaged.
    """

    def __init__(self, text: str, is_target: Callable[[str], bool] | None = None) -> None:
        self._text = text
        self._pieces = split_at_runs(blank_protected(text))
        self.originals = self._pieces[1::2]
        if has_conjoining_letters(text):
            self.originals = list(map(compose_syllables, self.originals))
        self._places: range | list[int] = range(1, len(self._pieces), 2)
        if is_target is None:
            self.size = max(len(self.originals), len(text.split()))
        else:
            self._places = [at for at in self._places if is_target(self.originals[at // 2])]
            self.originals = [self.originals[at // 2] for at in self._places]
            self.size = len(self.originals)
        self.reset()

    def reset(self) -> None:
        self._words = self.originals.copy()
        self._marks = [0] * len(self._words)
        self._names: list[tuple[str, ...]] = [()] * len(self._words)
        self._lost_spaces: list[int] = []

    def candidates(self, step: Step) -> list[int]:
        """The words that `step` may change, and would."""
        skips, blocked_by, marks = step.rewriter.skips, step.blocked_by, self._marks
        words = self._with_spaces() if step.moves_spaces else self._words
        found = [
            index
            for index, word in enumerate(words)
            if not (marks[index] & blocked_by or skips(word))
        ]
        return [index for index in found if marks[index]] if step.needs_changed_word else found

    def apply(self, step: Step, candidates: list[int], quota: int, draw: Draw) -> None:
        """Rewrite `quota` of the candidates, or all of them if they are fewer."""
        rewrite, bit, name = step.rewriter.rewrite, step.bit, (step.name,)
        words, marks, names = self._words, self._marks, self._names
        inputs = self._with_spaces() if step.moves_spaces else words
        left = len(candidates)
        for _ in range(min(quota, left)):
            chosen = draw() % left if left < 256 else below(draw, left)
            left -= 1
            index, candidates[chosen] = candidates[chosen], candidates[left]
            word = inputs[index]
            words[index] = rewrite(word, draw)
            marks[index] |= bit
            names[index] += name
            if word[-1] == " ":
                self._settle_space(index)

    def result(self) -> EditedText:
        ends = list(accumulate(map(len, self._pieces)))
        for at in self._lost_spaces:
            ends[at] += 1
        edits = [
            Edit(ends[at - 1], ends[at], word, names)
            for at, word, names in zip(self._places, self._words, self._names, strict=True)
            if names
        ]
        return edited(self._text, edits)

    def _with_spaces(self) -> list[str]:
        """The words, each with its space if that is all that parts it from the next word."""
        pieces, places = self._pieces, self._places
        return [
            word + " " if next_at == at + 2 and pieces[at + 1] == " " else word
            for word, at, next_at in zip(self._words, places, [*places[1:], 0], strict=False)
        ]

    def _settle_space(self, index: int) -> None:
        """Take the space after a word into its edit only if the space has gone."""
        if self._words[index][-1] == " ":
            self._words[index] = self._words[index][:-1]
        else:
            self._lost_spaces.append(self._places[index])
