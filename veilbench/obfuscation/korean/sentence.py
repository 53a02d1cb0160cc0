"""A text as words that remember which rules have changed them.

A word is a run of syllables, so punctuation, bare letters, digits and emoji never move.
"""

from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import accumulate

from veilbench.obfuscation.korean.rewriter import Rewriter
from veilbench.obfuscation.korean.rules import RULES, Rule
from veilbench.text.edits import Edit, EditedText, edited
from veilbench.text.hangul import compose_syllables, has_conjoining_letters, split_at_runs
from veilbench.text.protected import BLANK, blanked, korean_address_spans
from veilbench.text.randomness import Draw, below

_SPACING = 15
_CLOSED = 1
# Bit n of a word's marks is set once rule n has changed it. Bit 0 closes it to every rule.
_BARRED_BY = {rule.number: ~sum(1 << number for number in rule.follows) for rule in RULES}


@lru_cache(maxsize=16)
def _stems(targets: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(stem for each in targets for stem in split_at_runs(compose_syllables(each))[1::2])


class Sentence:
    __slots__ = ("_marks", "_pieces", "_rules", "_text", "_words", "size")

    def __init__(self, text: str, targets: Collection[str] | None = None) -> None:
        """With `targets`, only the words that begin with one of them may change."""
        self._text = text
        self._pieces = split_at_runs(text)
        self._words = self._pieces[1::2]
        if has_conjoining_letters(text):
            self._words = list(map(compose_syllables, self._words))
        self.size = len(self._words)
        self._marks = [0] * self.size
        self._rules: dict[int, tuple[str, ...]] = {}
        addresses = korean_address_spans(text)
        if targets is not None or addresses:
            self._close_words(blanked(text, addresses), targets)

    def _close_words(self, prose: str, targets: Collection[str] | None) -> None:
        stems = _stems(tuple(targets or ()))
        start = 0
        for index, word in enumerate(self._words):
            start += len(self._pieces[2 * index])
            if prose[start] == BLANK or not (targets is None or word.startswith(stems)):
                self._marks[index] = _CLOSED
                self.size -= 1
            start += len(self._pieces[2 * index + 1])

    def candidates(self, rule: Rule, rewriter: Rewriter, changed_only: bool) -> list[int]:
        barred, marks, skips = _BARRED_BY[rule.number], self._marks, rewriter.skips
        words = self._with_spaces() if rule.number == _SPACING else self._words
        indices = self._rules if changed_only else range(len(words))
        return [at for at in indices if not marks[at] & barred and not skips(words[at])]

    def rewrite(
        self, candidates: list[int], quota: int, rule: Rule, rewriter: Rewriter, draw: Draw
    ) -> None:
        """Change up to `quota` of the candidates."""
        words = self._with_spaces() if rule.number == _SPACING else self._words
        current, marks, rules = self._words, self._marks, self._rules
        rewrite, bit, name = rewriter.rewrite, 1 << rule.number, (rule.name,)
        left = len(candidates)
        while left and quota:
            pick = draw() % left if left < 256 else below(draw, left)
            left -= 1
            quota -= 1
            at, candidates[pick] = candidates[pick], candidates[left]
            if words[at] != current[at]:  # The space after the word becomes part of it.
                self._pieces[2 * at + 1 : 2 * at + 3] = self._pieces[2 * at + 1] + " ", ""
            current[at] = rewrite(words[at], draw)
            rules[at] = rules[at] + name if marks[at] else name
            marks[at] |= bit

    def open_words(self) -> list[int]:
        return [at for at, mark in enumerate(self._marks) if mark != _CLOSED]

    def replace(
        self, at: int, technique: Callable[[str, Draw], str], name: str, draw: Draw
    ) -> None:
        """Change one word by a technique that is none of the numbered rules."""
        if (new := technique(self._words[at], draw)) != self._words[at]:
            self._words[at], self._rules[at] = new, (name,)

    def changed_by(self, number: int) -> list[tuple[str, str]]:
        """Each word that the rule has changed, as it first was and as it is now."""
        return [
            (compose_syllables(self._pieces[2 * at + 1]), self._words[at])
            for at in self._rules
            if self._marks[at] >> number & 1
        ]

    def _with_spaces(self) -> list[str]:
        """Each word with the space after it, where only that separates it from an open word."""
        gaps, marks = self._pieces[2:-1:2], self._marks[1:]
        spaced = [
            word + gap if gap == " " and mark != _CLOSED else word
            for word, gap, mark in zip(self._words, gaps, marks, strict=False)
        ]
        return spaced + self._words[-1:]

    def result(self) -> EditedText:
        ends = list(accumulate(map(len, self._pieces)))
        edits = [
            Edit(ends[2 * at], ends[2 * at + 1], self._words[at], self._rules[at])
            for at in sorted(self._rules)
        ]
        return edited(self._text, edits)
