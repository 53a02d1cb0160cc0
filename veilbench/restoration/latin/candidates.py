"""Propose the words that a written form may stand for. Judging them is the model's job."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from math import inf
from string import ascii_lowercase
from typing import NamedTuple

from rapidfuzz.distance import OSA, Hamming, LCSseq
from rapidfuzz.process import extract

from veilbench.restoration.latin.lexicon import UNKNOWN, Index, Lexicon, Shelves
from veilbench.restoration.latin.signs import MASKS, UNACCENTED, USUAL_LETTERS, folded, skeleton
from veilbench.restoration.latin.steps import Steps

LONGEST_FORM = 48
_SELDOM_A_SLIP = 15.5  # a form this common is slang or a name, and gets a narrower search
_MOST_CANDIDATES = 4
_LONGEST_PART = 22
_FAMILIAR = 3.0  # of a new word's triples of letters; a random key has less
# These only rank candidates, to decide which few the model gets to see.
_STEP_COST, _TYPO_COST, _WATCHED_BONUS, _BEAM = 1.0, 3.0, 4.0, 7.0

_without_masks = re.compile(f"[{re.escape(MASKS)}]").subn
_shorten_runs = re.compile(r"([^*#])\1{3,}").sub
_runs = re.compile(r"(.)\1+").sub
_has_mask = re.compile(f"[{re.escape(MASKS)}]").search
_is_evident_step = re.compile("substitution:[^a-z]|masking:[^a-z]|elongation:stretched").match
_padding = re.compile(r"\d{1,3}|(.)\1{0,3}").match


class Candidate(NamedTuple):
    """`text` is one word, or several with spaces between them."""

    rank: float
    text: str
    steps: Steps


class Finder:
    """Searches one lexicon. Watched words, which filters look for, get the wider search."""

    def __init__(self, lexicon: Lexicon, disguised: Mapping[str, int], own: Iterable[str]) -> None:
        """`disguised` counts words that were seen in disguise; `own` are a community's terms."""
        self.lexicon, self.disguised = lexicon, disguised
        self.own = frozenset(word for term in own for word in term.casefold().split())
        self.watched = lexicon.sensitive.union(disguised, self.own)
        self.index = Index(sorted(self.watched, key=lambda word: (lexicon.cost(word), word)))
        self.skeletons = frozenset(skeleton("\n".join(self.watched)).splitlines())
        self.beginnings = frozenset(k[:n] for k in self.skeletons for n in range(1, len(k) + 1))
        self._vowelless: dict[str, list[str]] = {}
        for word in sorted(self.watched):
            bare = word[0] + re.sub("[aeiou]", "", word[1:].translate(UNACCENTED))
            if len(bare) + 1 < len(word):
                self._vowelless.setdefault(bare, []).append(word)

    def find(self, form: str, *, watched_only: bool = False) -> list[Candidate]:
        """The few likeliest candidates. A dearer search runs only if the cheaper ones fail."""
        if len(form) > 6:
            form = _shorten_runs(r"\1\1\1", form)
        if not 1 < len(form) <= LONGEST_FORM:
            return []
        usual = form.translate(USUAL_LETTERS)
        for spelling in form, usual:
            if meant := self.lexicon.algospeak.get(spelling):
                leet = self.lexicon.channel.explain(form, usual, spelling) or ()
                return [Candidate(0, meant, (*leet, "algospeak:"))]
        if _has_mask(form):
            found = self._masked(form, usual, watched_only) or self._masked_phrase(form)
        else:
            key = skeleton(form)
            found = self._same_skeleton(form, usual, key, watched_only)
            found += self._unpadded(form) if not (form[0] + form[-1]).isalpha() else ()
            if not any(self._settles(each, usual != form) for each in found):
                found += self._near(form, usual, key, watched_only, {each.text for each in found})
                if usual.isalpha() and len(usual) > 3 and all(_has_typo(c.steps) for c in found):
                    found += self._rearranged(form, usual, watched_only)
            if form.isalpha() and (plain := self._emphasised(form)):
                found = [each for each in found if self._may_be_stretched(each, plain)]
        if not form.isalpha():
            found = self._with_accents(found)
        found.sort()
        return [each for each in found[:_MOST_CANDIDATES] if each.rank < found[0].rank + _BEAM]

    def _with_accents(self, found: list[Candidate]) -> list[Candidate]:
        """wordfreq also lists words typed without accents, but a sign may well hide one."""
        cost = self.lexicon.cost
        lesser = {
            bare
            for _, word, steps in found
            if not word.isascii() and not _has_typo(steps)
            if cost(bare := word.translate(UNACCENTED)) > cost(word)
        }
        return [each for each in found if each.text not in lesser]

    def _emphasised(self, form: str) -> str | None:
        """The harmless word that it is with a letter held down: `plss`, `darnn`, `goood`."""
        for word in _runs(r"\1", form), _runs(r"\1\1", form):
            is_harmless = self.lexicon.is_plain(word) and word not in self.watched
            if is_harmless and 2 < len(word) < len(form):
                return word
        return None

    def _may_be_stretched(self, candidate: Candidate, plain: str) -> bool:
        """Being watched does not make `god` a likelier reading of `goood` than `good`."""
        word, lexicon = candidate.text, self.lexicon
        is_likely = word in lexicon.abusive or lexicon.cost(word) <= lexicon.cost(plain)
        return is_likely and _is_stretching(candidate.steps)

    def _settles(self, candidate: Candidate, has_signs: bool) -> bool:
        """Whether it is so good that no other kind of reading needs a look."""
        if candidate.text in self.watched and len(candidate.text) > 3:
            return has_signs or len(candidate.text) > 4 or _is_evident(candidate.steps)
        return bool(candidate.steps) and candidate.rank < 14 and _is_evident(candidate.steps)

    def holds_abuse(self, word: str) -> bool:
        """Whether `word` is abusive, or is a rare word that begins or ends with one that is."""
        abusive = self.lexicon.abusive
        return word in abusive or (
            self.lexicon.cost(word) > _SELDOM_A_SLIP
            and word not in self.lexicon.dictionary
            and any(word[:n] in abusive or word[-n:] in abusive for n in range(4, len(word)))
        )

    def _same_skeleton(
        self, form: str, usual: str, key: str, watched_only: bool
    ) -> list[Candidate]:
        words = self.index[key[0]].by_skeleton.get(key, [])
        if not watched_only:
            words = words + self.lexicon.ordinary[key[0]].by_skeleton.get(key, [])[:3]
            if usual != form and usual in self.lexicon.costs:
                words.append(usual)
        return self._explained(form, usual, words) if words else []

    def _near(
        self, form: str, usual: str, key: str, watched_only: bool, tried: set[str]
    ) -> list[Candidate]:
        """Watched words that sound alike or lack vowels, and any word that is one slip away."""
        is_known = self.lexicon.cost(form) < _SELDOM_A_SLIP
        reach = 1 if is_known or len(key) < 4 else 2 + (len(key) > 7)
        listed = self.lexicon.channel.first_letters.get(usual[:2], ())
        near = []
        for first in sorted({key[0], *map(folded, listed)}):
            shelf = self.index[first].everything
            hits = extract(key, shelf.keys, scorer=OSA.distance, score_cutoff=reach, limit=4)
            near += [
                shelf.words[at]
                for _, distance, at in hits
                if distance <= hits[0][1] + (len(key) < 5)
            ]
        found = self._explained(form, usual, (w for w in near if w not in tried), slip=True)
        if len(form) > 2 and (vowelless := self._vowelless.get(form)):
            found = [each for each in found if each.text not in vowelless]
            found += [self._candidate(word, ("vowels:",)) for word in vowelless]
        # Where abuse is in question, every harmless rival is wanted.
        needs_rivals = any(each.text in self.lexicon.abusive for each in found)
        if not watched_only and len(form) > 2 and form.isalpha() and (needs_rivals or not is_known):
            slips = (
                w for w in self._slips(usual, needs_rivals) if w not in tried and w not in near
            )
            found += self._explained(form, usual, slips, slip=True)
        return found

    def _slips(self, usual: str, needs_rivals: bool) -> list[str]:
        outline, size, costs = folded(usual), len(usual), self.lexicon.costs
        swaps = usual[1] + usual[0] + usual[2:], usual[:-2] + usual[-1] + usual[-2]
        near = [
            word for word in (*swaps, *[usual[:-1]] * needs_rivals) if costs.get(word, inf) < 16
        ]
        by_ends = self.lexicon.ordinary[outline[0]].by_ends
        for length in range(size - needs_rivals, size + 2):
            if shelf := by_ends.get((length, outline[-1])):
                hits = extract(outline, shelf.keys, scorer=OSA.distance, score_cutoff=1, limit=40)
                near += [
                    shelf.words[at] for *_, at in hits if OSA.distance(usual, shelf.words[at]) == 1
                ]
        return sorted(near, key=costs.__getitem__)[:3]

    def _masked(self, form: str, usual: str, watched_only: bool) -> list[Candidate]:
        visible, masks = _without_masks("", form)
        if not visible and len(form) > 4:
            return []
        outline, key = folded(form), skeleton(visible)
        firsts = sorted(self.index.words) if form[0] in "*★" and len(key) > 1 else outline[0]
        last = None if form[-1] in MASKS else outline[-1]
        words = [w for first in firsts for w in _fitting(self.index[first], outline, last, masks)]
        found = self._explained(form, usual, sorted(words, key=self._rank)[:3])
        is_settled = any(_is_evident(each.steps) for each in found)
        if not watched_only and key and (last or not is_settled):
            others = _fitting(self.lexicon.ordinary[outline[0]], outline, last, masks)
            found += self._explained(form, usual, [w for w in others if w not in words][:2])
        if len(key) + ("#" in form) > 1 and not is_settled:
            shelf = self.index[skeleton(form)[0]].everything
            least = len(key) - (len(key) > 3)
            hits = extract(
                key, shelf.keys, scorer=LCSseq.similarity, score_cutoff=least, limit=None
            )
            near = [
                (self._rank(shelf.words[at]) - _TYPO_COST * shared, shelf.words[at])
                for other, shared, at in hits
                if len(other) <= len(key) + masks + 1 and shelf.words[at] not in words
            ]
            found += self._explained(form, usual, (word for _, word in sorted(near)[:3]))
        return found

    def _masked_phrase(self, form: str) -> list[Candidate]:
        """A masked word with a common one run on to it: f*ckyou."""
        for cut in range(max(3, len(form) - 5), len(form) - 1):
            head, tail = form[:cut], form[cut:]
            if self.lexicon.cost(tail) < 9 and tail.isalpha() and head[-1].isalpha():
                found = self._masked(head, head.translate(USUAL_LETTERS), watched_only=True)
                return [
                    Candidate(rank, f"{word} {tail}", (*steps, "joining:"))
                    for rank, word, steps in found[:1]
                ]
        return []

    def _rearranged(self, form: str, usual: str, watched_only: bool) -> Iterator[Candidate]:
        """Readings that are not letter for letter, and words that no list has."""
        lexicon = self.lexicon
        leet = () if usual == form else lexicon.channel.explain(form, usual, usual) or ()
        backwards = usual[::-1]
        if backwards in self.watched or (lexicon.cost(backwards) < 11 and not watched_only):
            yield self._candidate(backwards, (*leet, "reversed:"))
        yield from self._unpadded(form) if (form[0] + form[-1]).isalpha() else ()
        if watched_only or lexicon.cost(form) < _SELDOM_A_SLIP:
            return
        words = self.segment(usual)
        if len(words) > 1 and not (leet and min(map(len, words)) < 2):
            rank = sum(map(self._rank, words)) / 2
            yield Candidate(rank + len(words), " ".join(words), (*leet, "joining:"))
        is_new = (
            0 < 3 * len(leet) < min(len(usual), 10)
            and 5 < len(usual) < 14
            and usual not in lexicon.costs
        )
        if is_new and (self.holds_abuse(usual) or lexicon.familiarity(usual)[0] > _FAMILIAR):
            yield Candidate(UNKNOWN - _WATCHED_BONUS, usual, leet)

    def _unpadded(self, form: str) -> Iterator[Candidate]:
        left, right = (len(found[0]) for side in (form, form[::-1]) if (found := _padding(side)))
        for start, cut in {(left, 0), (0, right), (left, right), (1, 0)}:
            word = form[start : len(form) - cut].translate(USUAL_LETTERS)
            if len(word) > 3 and (word in self.lexicon.abusive or word in self.own):
                pad = form[:start] + form[len(form) - cut :]
                kind = "digits" if pad.isdigit() else "letters" if pad.strip("xzq") else "filler"
                yield self._candidate(word, (f"padding:{kind}", f"padding:{min(len(pad), 3)}"))

    def segment(self, letters: str) -> tuple[str, ...]:
        """The likeliest words that `letters` can be cut into, or none."""
        costs, watched = self.lexicon.costs, self.watched
        best: dict[int, tuple[float, tuple[str, ...]]] = {0: (0.0, ())}
        for start in range(len(letters)):
            if start in best:
                total, words = best[start]
                for end in range(start + 1, min(start + _LONGEST_PART, len(letters)) + 1):
                    word = letters[start:end]
                    cost = costs.get(word, inf)
                    if word in watched:
                        cost = min(cost, 13.0)
                    elif cost > _rarest_part(end - start):
                        continue
                    if end not in best or total + cost + 1 < best[end][0]:
                        best[end] = total + cost + 1, (*words, word)
        return best.get(len(letters), (0.0, ()))[1]

    def _explained(
        self, form: str, usual: str, words: Iterable[str], slip: bool = False
    ) -> list[Candidate]:
        explain = self.lexicon.channel.explain
        return [
            self._candidate(word, steps)
            for word in dict.fromkeys(words)
            if (steps := explain(form, usual, word, slip and word != form)) is not None
        ]

    def _candidate(self, word: str, steps: Steps) -> Candidate:
        effort = _STEP_COST * len(set(steps)) + _TYPO_COST * _has_typo(steps)
        return Candidate(self._rank(word) + effort, word, steps)

    def _rank(self, word: str) -> float:
        if word not in self.watched:
            return self.lexicon.cost(word)
        return min(self.lexicon.cost(word), 15) - _WATCHED_BONUS - (word in self.disguised)

    def is_unaccented(self, form: str, found: list[Candidate]) -> bool:
        """Whether `form` is a word that was typed without its accents, which is no disguise."""
        bare = form.translate(UNACCENTED)
        return any(form != each.text and each.text.translate(UNACCENTED) == bare for each in found)


def _rarest_part(length: int) -> float:
    """Anything can be cut into short, rare words."""
    return UNKNOWN if length > 7 else min(3 + 2.8 * length, 17)


def _fitting(shelves: Shelves, outline: str, last: str | None, masks: int) -> list[str]:
    """The words that have a letter for each mask, and agree in the rest."""
    ends = [(len(outline), letter) for letter in last or ascii_lowercase]
    return [
        shelf.words[at]
        for shelf in filter(None, map(shelves.by_ends.get, ends))
        for *_, at in extract(outline, shelf.keys, scorer=Hamming.distance, score_cutoff=masks)
    ]


@lru_cache(maxsize=1 << 12)
def _is_evident(steps: Steps) -> bool:
    """Whether it is all signs and stretching."""
    return all(map(_is_evident_step, steps))


def _is_stretching(steps: Steps) -> bool:
    return all(step.startswith(("elongation", "typo:swapped", "typo:dropped")) for step in steps)


def _has_typo(steps: Steps) -> bool:
    return "typo" in "".join(steps)
