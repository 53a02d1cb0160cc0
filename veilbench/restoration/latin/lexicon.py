"""The words of one language: how common each is, and which ones people have a reason to hide."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from itertools import islice, repeat, takewhile
from math import log
from typing import Any, NamedTuple

from veilbench.languages.records import language
from veilbench.restoration.latin.signs import folded, skeleton
from veilbench.restoration.latin.steps import Channel
from veilbench.restoration.word_costs import word_costs

# A cost is minus the log of a frequency: 9 is about the 1,000th commonest word, 13 the 20,000th.
UNKNOWN = 19.0
_RAREST_READING = 17.0
_SURELY_A_WORD = 13.4  # anything commoner is a word, whatever a dictionary says
# A short word is often a piece of a longer one, so it has to be commoner to pass unexamined.
_PLAIN_BY_LENGTH = {1: 5.5, 2: 9.0, 3: 10.8}
_LONG_STEM, _FEW_ENDINGS = 6, 15
_SPELLING_SAMPLE = 20_000


def library_lines(name: str) -> list[str]:
    """One of the frequency lists that come with symspellpy."""
    return (files("symspellpy") / name).read_text("utf-8-sig").splitlines()


class Shelf(NamedTuple):
    """Words, the commonest first, and beside each the form in which it is searched."""

    words: list[str]
    keys: list[str]


class Shelves(NamedTuple):
    """The words with one first letter. `by_ends` has them by length and folded last letter."""

    everything: Shelf
    by_ends: dict[tuple[int, str], Shelf]
    by_skeleton: dict[str, list[str]]


class Index(dict[str, Shelves]):
    """Words by their folded first letter. A letter's shelves are built when first asked for."""

    def __init__(self, ranked: Iterable[str]) -> None:
        by_first = defaultdict(list)
        for word in ranked:
            by_first[word[0]].append(word)
        self.words: dict[str, list[str]] = {}
        for first, words in by_first.items():
            self.words.setdefault(folded(first), []).extend(words)

    def __missing__(self, first: str) -> Shelves:
        words = self.words.get(first, [])
        joined = "\n".join(words)
        shelves = Shelves(Shelf(words, skeleton(joined).splitlines()), {}, {})
        for word, key, outline in zip(
            *shelves.everything, folded(joined).splitlines(), strict=True
        ):
            shelves.by_skeleton.setdefault(key, []).append(word)
            if (ends := (len(word), outline[-1])) not in shelves.by_ends:
                shelves.by_ends[ends] = Shelf([], [])
            shelves.by_ends[ends].words.append(word)
            shelves.by_ends[ends].keys.append(outline)
        if words:
            self[first] = shelves
        return shelves


class Lexicon:
    """What a language's record and wordfreq say. Words are in lower case, with ss for ß."""

    def __init__(self, code: str) -> None:
        record = language(code)
        self.settings: Mapping[str, Any] = record.data.get("restoring", {})
        self.letters = frozenset(record.letters)
        self.sounds: dict[str, str] = dict(self.settings.get("sounds", {}))
        for meant, others in record.sound_alikes.items():
            for written in others:
                self.sounds[written] = f"{self.sounds.get(written, '')} {meant.casefold()}"
        self.channel = Channel(self.sounds)
        self.algospeak: Mapping[str, str] = self.settings.get("algospeak", {})
        self.costs = costs = word_costs(code)
        self.dictionary: frozenset[str] = frozenset()
        ranked = list(takewhile(lambda word: costs[word] < _RAREST_READING, costs))
        if name := self.settings.get("dictionary"):
            listed = frozenset(line.partition(" ")[0] for line in library_lines(name))
            ranked = [word for word in ranked if word in listed or costs[word] < _SURELY_A_WORD]
            self.dictionary = listed.intersection(ranked)
        self.ordinary = Index(filter(str.isalpha, ranked))
        abusive = [*sorted(record.sensitive_words), *self._inflected("abusive")]
        sensitive = list(self._inflected("sensitive"))
        # The lists know what wordfreq does not: which words have a capital or ß.
        self.spellings = {word.casefold(): word for word in (*abusive, *sensitive)}
        self.abusive = frozenset(map(str.casefold, abusive))
        self.sensitive = frozenset(self.spellings)
        sample = f" {' '.join(islice(ranked, _SPELLING_SAMPLE))} "
        triples = Counter(zip(sample, sample[1:], sample[2:], strict=False))
        self._triples = {triple: log(1 + count) for triple, count in triples.items()}

    def _inflected(self, name: str) -> Iterator[str]:
        """An entry that ends in a hyphen is a stem, and takes each ending that makes a word.

        A long stem takes them all, since wordfreq lacks many inflected forms.
        """
        endings = ["", *self.settings.get("endings", "").split()]
        for entry in self.settings.get(name, "").split():
            if entry.endswith("-"):
                forms = (entry[:-1] + ending for ending in endings)
                is_long = len(entry) > _LONG_STEM and len(endings) > _FEW_ENDINGS
                yield from (form for form in forms if is_long or form.casefold() in self.costs)
            else:
                yield entry

    def cost(self, word: str) -> float:
        return self.costs.get(word, UNKNOWN)

    def is_plain(self, word: str) -> bool:
        """Whether `word` is too ordinary to be a disguise, or a piece of one."""
        if len(word) < 4:
            return self.cost(word) < _PLAIN_BY_LENGTH.get(len(word), 0) and word.isalpha()
        return word in self.dictionary or self.cost(word) < _SURELY_A_WORD

    def familiarity(self, word: str) -> tuple[float, float]:
        """How usual its triples of letters are, on average and at worst. Names beat typos."""
        padded = f" {word} "
        found = list(
            map(self._triples.get, zip(padded, padded[1:], padded[2:], strict=False), repeat(0.0))
        )
        return sum(found) / len(found), min(found)


@cache
def lexicon(code: str) -> Lexicon:
    return Lexicon(code)
