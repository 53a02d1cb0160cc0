"""Gather what a Latin-script restorer is fitted on, from training and validation splits alone."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from wordfreq import get_frequency_dict

from veilbench.builders.davidson_obf.corpus import CORPUS
from veilbench.builders.davidson_obf.targets import WORD_LIST_SOURCE, find_targets
from veilbench.builders.davidson_obf.tweets import TWEETS_SOURCE, load_tweets
from veilbench.builders.human_obf.configs import CONFIGS
from veilbench.builders.human_obf.rows import load_rows
from veilbench.builders.sources import fetch, read_rows
from veilbench.builders.splitting import split_by_hash
from veilbench.errors import VeilbenchError
from veilbench.obfuscation.api import obfuscate
from veilbench.restoration.latin import examples as made
from veilbench.restoration.latin.candidates import Finder
from veilbench.restoration.latin.fit import Example, fit_weights, word_pairs
from veilbench.restoration.latin.lexicon import Lexicon, lexicon
from veilbench.restoration.latin.model import (
    BASE_LANGUAGE,
    SHIPPED,
    Model,
    file_name,
    shipped_tables,
)
from veilbench.restoration.shipped import write_statistics
from veilbench.restoration.word_costs import WORDFREQ_NOTICE
from veilbench.text.edits import Edit

_NOTICES = [
    "weights, pairs, disguised: fitted on the validation split of human_obf (HateCheck, "
    "Multilingual HateCheck and HatemojiCheck, by Röttger, Kirk and others, CC BY 4.0) and on "
    "generated text. English adds the training split of davidson_obf (MIT License, Copyright (c) "
    "2017 Tom Davidson), Civil Comments (CC0) and Zéroe's typos (Apache-2.0). They include slurs.",
    f"abroad: {WORDFREQ_NOTICE}",
]
_ABROAD = "ca cs da de es fi fil fr hu id it nb nl pl pt ro sh sv tr vi"
_SALADS = 2500
_SENTENCES = re.compile(r"(?<=[.!?])\s+|\n").split


def fit(language: str, sources: Path | None, out: Path) -> None:
    if not find_spec("scipy"):
        raise VeilbenchError("Fitting needs SciPy. Install veilbench with its eval extra.")
    tables, examples = gather(language, sources)
    start = {"weights": {}} if language == BASE_LANGUAGE else shipped_tables(BASE_LANGUAGE)
    weights = fit_weights(language, Model(start | tables), examples)
    write_statistics(out, _NOTICES, {"weights": weights, **tables}, file_name(language))


def gather(language: str, sources: Path | None) -> tuple[dict[str, Any], list[Example]]:
    """The counts of words, and the examples."""
    words, random = lexicon(language), Random(0)
    honest, examples = _human_written(language, sources)
    rare = _rare_disguised_words(examples, words)
    salad = list(made.word_salad(words, random, _SALADS))
    if language == BASE_LANGUAGE:
        tables, prose, more = _english(words, sources, random)
        tables["pairs"] = word_pairs([*prose, *honest], words)
        carriers = [*random.sample(prose, 9000), *honest, *salad[:600]]
    else:
        # These sentences fill in templates, so their pairs of words would only teach those.
        tables, prose, more = {"disguised": {}, "pairs": {}}, [*honest, *salad], []
        carriers = [*honest, *salad]
    tables["disguised"] = dict(sorted((rare | tables["disguised"]).items()))
    examples += [
        *more,
        *map(Example, honest),
        *(Example(text, found=True, slang=True) for text in salad),
    ]
    examples += filter(None, map(made.Disguiser(words, random).example, carriers))
    harmless = [
        text for text in prose if words.sensitive.isdisjoint(re.findall(r"\w+", text.lower()))
    ]
    examples += made.ambiguous_examples(prose, harmless, words, random)
    for token in islice(made.lookalike_tokens(words, random), len(carriers) // 2):
        parts = random.choice(harmless if random.random() < 0.85 else prose).split()[
            : random.choice([0, 3, 6, 12])
        ]
        parts.insert(random.randint(0, len(parts)), token)
        examples.append(Example(" ".join(parts), weight=2, found=len(parts) > 12))
    return tables, examples


def _human_written(language: str, sources: Path | None) -> tuple[list[str], list[Example]]:
    """Undisguised sentences, and pairs. The cases of one template share the weight of a few."""
    configs = [config for config in (language, f"{language}_emoji") if config in CONFIGS]
    rows = [row for config in configs for row in load_rows(config, "validation", sources)]
    pairs = [
        Example(r.text, _undoing(r.original, r.edits), 0.7) for r in rows if r.original and r.edits
    ]
    return [row.text for row in rows if row.kind == "none"], pairs


def _rare_disguised_words(pairs: Iterable[Example], words: Lexicon) -> dict[str, int]:
    """Most are slurs that wordfreq lacks. Each counts once, since templates repeat them."""
    meant = (edit.text.casefold() for pair in pairs for edit in pair.edits)
    found = (word for text in meant for word in re.findall(r"[^\W\d_]{5,}", text))
    return {word: 1 for word in found if not words.is_plain(word)}


def _english(
    words: Lexicon, sources: Path | None, random: Random
) -> tuple[dict[str, Any], list[str], list[Example]]:
    inputs = CORPUS.inputs(sources=sources)
    assert inputs.lock is not None
    splits = load_tweets(inputs.files[TWEETS_SOURCE])
    # The lock is checked against every tweet.
    targets = find_targets(
        [*splits["train"], *splits["test"]], inputs.files[WORD_LIST_SOURCE], inputs.lock
    )
    tweets = [tweet for tweet in splits["train"] if tweet.id % 10]  # a tenth is kept to check on
    comments = [
        row["comment_text"] for row in read_rows(fetch("toxic_spans/comments.csv", sources))
    ]
    comments = [text for text in comments if split_by_hash(text) == "validation"][800:]
    sentences = [part for text in comments for part in _SENTENCES(text) if 10 < len(part) < 200]
    examples = [Example(text, weight=2, found=True) for text in comments]
    for row_id, text, label in tweets:
        examples.append(Example(text, found=True, slang=bool(label)))
        for recipe in "en/mixed", ("en/phonetic", "en/composite")[row_id % 2]:
            result = obfuscate(text, recipe, key=str(row_id), words=targets[row_id])
            if result.edits and (label or recipe == "en/mixed"):
                examples.append(
                    Example(result.text, _undoing(text, result.edits), found=True, slang=True)
                )
    examples += _typos(fetch("typos/en.natural", sources), sentences, words, random)
    for code in ("de", "es", "fr", "it", "nl", "pl", "pt"):
        examples += map(Example, _human_written(code, sources)[0][::6])
    examples += made.written_examples(SHIPPED / "en.honest.txt", weight=8)
    examples += made.written_examples(SHIPPED / "en.disguised.txt", weight=4)
    counts = Counter(word for tweet in tweets for word in targets[tweet.id])
    # Some targets are their writers' own disguises, which should be restored and not learnt.
    disguised = {
        word: count
        for word, count in sorted(counts.items())
        if word in words.sensitive or word in words.dictionary or (count > 4 and word.isalpha())
    }
    tables = {
        "disguised": disguised,
        "abroad": " ".join(_common_abroad(words)),
    }
    return tables, [*sentences, *(tweet.text for tweet in tweets)], examples


def _typos(
    path: Path, sentences: Sequence[str], words: Lexicon, random: Random
) -> Iterator[Example]:
    """Real misspellings, and slips in short common words, each put into a real sentence."""
    lines = map(str.split, path.read_text("utf-8").splitlines())
    typos = {
        word: wrong for word, *wrong in filter(None, lines) if split_by_hash(word) == "validation"
    }
    finder = Finder(words, {}, ())
    for meant in sorted(typos.keys() - words.sensitive):  # those that come near abuse matter most
        for wrong in typos[meant]:
            near = [
                *finder.segment(wrong),
                *(c.text for c in finder.find(wrong, watched_only=True)),
            ]
            if not words.abusive.isdisjoint(near):
                rest = " ".join(random.choice(sentences).split()[: random.choice([0, 4])])
                edit = Edit(0, len(wrong), meant, ())
                yield Example(f"{wrong} {rest}", (edit,), weight=3, optional=True)
    for sentence in random.sample(sentences, 5000):
        sentence = " ".join(sentence.split()[: random.choice([3, 6, 30])])
        found = [
            w
            for w in re.finditer(r"\b[a-z]{3,}\b(?!['’])", sentence)
            if w[0] not in words.sensitive
        ]
        if not found:
            continue
        word = random.choice(found)
        at, meant = random.randrange(1, len(word[0])), word[0]
        slips = [meant[:at] + meant[at + 1 :], meant[:at] + meant[at] * 3 + meant[at + 1 :]]
        slips.append(meant[: at - 1] + meant[at] + meant[at - 1] + meant[at + 1 :])
        wrong = random.choice(typos.get(meant, []) * 2 + slips)
        text = sentence[: word.start()] + wrong + sentence[word.end() :]
        edit = Edit(word.start(), word.start() + len(wrong), meant, ())
        yield Example(text, (edit,), found=True, optional=True)


def _undoing(original: str, edits: Iterable[Edit]) -> tuple[Edit, ...]:
    """The edits that lead back from a disguised text to `original`."""
    undoing, shift = [], 0
    for start, end, text, _ in edits:
        undoing.append(Edit(start + shift, start + shift + len(text), original[start:end], ()))
        shift += len(text) - (end - start)
    return tuple(undoing)


def _common_abroad(english: Lexicon) -> list[str]:
    """Every language's list also holds English slang, so a word must be far commoner there."""
    usual = get_frequency_dict(BASE_LANGUAGE, "small")
    return sorted(
        {
            word
            for code in _ABROAD.split()
            for word, frequency in get_frequency_dict(code, "small").items()
            if frequency > max(2e-5, 30 * usual.get(word, 0))
            and word.isalpha()
            and word not in english.sensitive
        }
    )
