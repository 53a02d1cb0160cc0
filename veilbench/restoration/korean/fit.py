"""Fits the `ko` restorer. Tables are counted on one set of texts, and weights on another."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from tqdm import tqdm
from wordfreq import iter_wordlist, top_n_list

from veilbench.restoration.korean.abuse import ABUSIVE, ABUSIVE_WORDS
from veilbench.restoration.korean.language_model import Trie
from veilbench.restoration.korean.learning.detector import fit_detector
from veilbench.restoration.korean.learning.examples import Example, Texts, without_evasions
from veilbench.restoration.korean.learning.generator import (
    generated_examples,
    generator_phrases,
    respelled_examples,
)
from veilbench.restoration.korean.learning.honest import odd_but_honest
from veilbench.restoration.korean.learning.language_model import fit_language_model
from veilbench.restoration.korean.learning.people import evaded
from veilbench.restoration.korean.learning.phrases import count_phrases, phrase_tables
from veilbench.restoration.korean.learning.sounds import fit_junctions, fit_vowels
from veilbench.restoration.korean.learning.weights import fit_judge, fit_prices
from veilbench.restoration.korean.reader import Reader
from veilbench.restoration.korean.statistics import Channel, Statistics, Weights
from veilbench.text.hangul import keystrokes

# KOTOX is small, but it is conversation and is carefully spelled. The reviews are all about films.
_SHARES = (0.15, 0.25, 0.6)
_HELD_OUT_EVERY = 16
_ENDINGS = ["", "", "아", "야", "이", "이네", "들", "이냐", " 같은", " 진짜", "ㅋㅋ"]


def fit_statistics(counted: Texts, held_out: Texts) -> tuple[Statistics, Weights]:
    with tqdm(desc="Fitting ko", total=3, unit="part", disable=None) as progress:
        trie = count_language(counted)
        progress.update()
        statistics = count_disguises(counted, trie)
        progress.update()
        reader, examples = Reader(statistics), list(weighing_examples(held_out))
        disguised = [example for example in examples if example.clean != example.disguised]
        weights = fit_judge(reader, fit_prices(reader, disguised[::3]), examples)
        progress.update()
    return statistics, weights


def count_language(texts: Texts) -> Trie:
    """The reviews were filtered for abuse and hold few loanwords, so word lists are added."""
    sentences = texts.sentences
    comments = texts.comments + [word + ending for word in ABUSIVE_WORDS for ending in _ENDINGS]
    words = [word for rank, word in enumerate(_korean_words()) if rank % _HELD_OUT_EVERY]
    plain = without_evasions(sentences + comments + texts.reviews + words * 3)
    corpora = [plain[: len(sentences)], plain[: len(sentences) + len(comments)], plain]
    return fit_language_model(corpora, _SHARES)


def _korean_words() -> list[str]:
    return [word for word in iter_wordlist("ko") if re.fullmatch("[가-힣]{2,}", word)]


def count_disguises(texts: Texts, trie: Trie) -> Statistics:
    sentences, comments, reviews = texts.sentences, texts.comments, texts.reviews[:12_000]
    clean = sentences + comments
    generated = generated_examples(sentences * 3 + comments[::3] + reviews[::4])
    channel = Channel(
        fit_junctions([texts.authors, generated], clean),
        fit_vowels([texts.authors, generated], clean),
        *phrase_tables([count_phrases(texts.authors), generator_phrases(clean)]),
    )
    respelled = respelled_examples(comments[::9] + reviews[::5])
    honest = [Example(line, line) for line in sentences + comments[1::2] + reviews]
    return Statistics(trie, channel, fit_detector(texts.authors + generated + respelled + honest))


def weighing_examples(texts: Texts) -> Iterator[Example]:
    """Honest text and every kind of disguise, in whole sentences and in the scraps of a chat."""
    random = Random(0)
    lines = without_evasions(texts.sentences + texts.comments + texts.reviews)
    lines = [line for line in lines if len(line) <= 200]
    scraps = [_scrap(line, random) for line in lines[::2]]
    english, rare = top_n_list("en", 1000, "small"), _korean_words()[::_HELD_OUT_EVERY]
    odd = list(odd_but_honest(" ".join(lines).split(), rare, len(lines) // 50, random))
    mixed = [_with_word(random.choice(scraps), word, random) for word in odd]
    yield from (Example(line, line) for line in lines + scraps + odd[::2] + mixed)
    yield from (Example(line, keystrokes(line)) for line in scraps[1::30])
    yield from texts.authors * 2
    some = lines[: len(lines) // 8] + lines[::16] + scraps[::16]
    yield from generated_examples(some)
    yield from respelled_examples(some[::3])
    for clean, disguised, rules in generated_examples(lines[5::25]):
        frame = random.choice(["{0} {1}", "{1} {0}"]).format
        word = random.choice(english)
        yield Example(frame(clean, word), frame(disguised, word), rules)
    abusive = [line for line in lines + scraps if ABUSIVE.search(line)]
    words = [word + random.choice(_ENDINGS) for word in ABUSIVE_WORDS * (len(lines) // 2000)]
    planted = [_with_word(random.choice(scraps), word, random) for word in words]
    for line in abusive * 2 + words + planted + lines[3::20] + scraps[3::20]:
        if (disguised := evaded(line, random)) != line:
            yield Example(line, disguised)


def _scrap(line: str, random: Random) -> str:
    words: Sequence[str] = line.split()
    start = random.randrange(len(words))
    return " ".join(words[start : start + random.randint(1, 4)])


def _with_word(line: str, word: str, random: Random) -> str:
    words = line.split()
    words.insert(random.randint(0, len(words)), word)
    return " ".join(words)
