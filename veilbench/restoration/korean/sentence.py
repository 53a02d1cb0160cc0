"""Restores one sentence: judge which rules were used, make it plain Hangul, then respell it."""

from math import inf

from veilbench.restoration.korean.anagrams import anagrams
from veilbench.restoration.korean.detector import *
from veilbench.restoration.korean.glyphs import Glyphs
from veilbench.restoration.korean.language_model import LanguageModel
from veilbench.restoration.korean.padding import echoes, fillers, spelled_out, stray_spaces
from veilbench.restoration.korean.replacements import Replacements
from veilbench.restoration.korean.search import Arc, Search
from veilbench.restoration.korean.sounds import Sounds, SoundSpeller
from veilbench.restoration.korean.statistics import Statistics
from veilbench.restoration.korean.tuning import T
from veilbench.text.hangul import LETTERS_OF


class SentenceRestorer:
    def __init__(self, statistics: Statistics) -> None:
        channel = statistics.channel
        plain = {seen: m for seen, m in channel.phrases.items() if set(seen) <= LETTERS_OF.keys()}
        foreign = {seen: m for seen, m in channel.phrases.items() if seen not in plain}
        self._model = LanguageModel(statistics.trie)
        self._detector = Detector(statistics.detector)
        self._glyphs = Glyphs(foreign, channel.initial_glyphs, channel.rhyme_glyphs)
        self._sounds = Sounds(channel, self._model.alphabet)
        self._replacements = Replacements(plain)

    def restore(self, sentence: str) -> str:
        doubts = self._detector.doubts(sentence)
        if doubts[DISGUISED] < T["gated"]:
            prices = [
                min(T.get(f"c{rule}", T["cap"]), T["scale"] * doubt) + T[f"o{rule}"]
                for rule, doubt in enumerate(doubts)
            ]
            gain, restored = self._read(sentence, prices, False)
            if gain > T["margin"] + T["gdoubt"] * doubts[DISGUISED]:
                return restored
        gain, restored = self._read(sentence, [T.get(f"k{r}", inf) for r in range(19)], True)
        return restored

    def _read(self, sentence, prices, cautious):
        model = self._model
        text, gain = sentence, 0.0
        if arcs := self._glyphs.arcs(sentence, prices, read_latin=prices[LATIN] < T["latmax"]):
            cost, text = Search(model).best(sentence, arcs)
            gain = model.cost(sentence) - cost
        if not text:
            return 0.0, sentence
        padding = [*fillers(text, model), *echoes(text), *spelled_out(text)]
        if cautious and not padding:
            surprises = model.surprises(text)
            if max(map(sum, zip(surprises, surprises[1:], surprises[2:])), default=99) < T["gate"]:
                return gain, text
        arcs = [
            *(Arc(i, i + 1, 0.0, character, True) for i, character in enumerate(text)),
            *self._replacements.arcs(text, prices),
            *anagrams(text, prices, model),
            *stray_spaces(text, prices),
            *padding,
        ]
        space_cost = (
            T["space_add"] + prices[DROPPED_SPACES] if prices[DROPPED_SPACES] < T["spmax"] else inf
        )
        cost, restored = Search(model, SoundSpeller(self._sounds, text, prices), space_cost).best(
            text, arcs
        )
        return gain + model.cost(text) - cost, restored
