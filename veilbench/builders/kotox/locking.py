"""Ask an LLM for rules 12 and 14, a word at a time, and lock what passes the sanity check."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz

from veilbench.atomic import write_text
from veilbench.builders.kotox.llm_lock import RenderingsLock
from veilbench.builders.kotox.pairs import SPLITS, load_pairs
from veilbench.errors import VeilbenchError
from veilbench.models.generation.chat import Reply, describe_failures
from veilbench.models.generation.llm import LLM
from veilbench.obfuscation.korean.latin import LATIN_VOWELS, latin_spellings
from veilbench.restoration.llm.rewriting import Examples, Prompt, rewrite
from veilbench.text.hangul import LETTERS_OF, split_at_runs

_PARTLY_LATIN = re.compile("(?=.*[A-Za-z])[A-Za-z가-힣ㅏ-ㅣ]+")
_ALL_HANGUL = re.compile("[가-힣]+")


def is_latin_respelling(word: str, rendering: str) -> bool:
    """Latin letters replace some of its syllables, no other comes in, and it sounds alike."""
    syllables = Counter(filter(LETTERS_OF.__contains__, rendering))
    return (
        _PARTLY_LATIN.fullmatch(rendering) is not None
        and syllables < Counter(word)
        and fuzz.ratio(_romanised(word), _romanised(rendering)) >= 60
    )


def is_transcription(word: str, rendering: str) -> bool:
    """It is another word in Hangul, of a believable length. Its meaning cannot be checked."""
    return (
        _ALL_HANGUL.fullmatch(rendering) is not None
        and word not in rendering
        and rendering not in word
        and len(rendering) <= 2 * len(word) + 4
    )


def _romanised(text: str) -> str:
    return "".join(
        latin_spellings(piece)[0] if piece in LETTERS_OF else LATIN_VOWELS.get(piece, piece.lower())
        for piece in text
    )


class _Rule(NamedTuple):
    instructions: str
    examples: Examples
    is_sane: Callable[[str, str], bool]

    def prompt(self, word: str) -> Prompt:
        shape = "Give one or two versions, separated by a comma, or the word itself if none fits."
        return Prompt(
            f"The text is a Korean word. {self.instructions} {shape}", self.examples, word
        )

    def accepted(self, word: str, reply: Reply) -> list[str]:
        # A weak model repeats the answers that it was shown.
        shown = [answer for example, answer in self.examples if example != word]
        renderings = ("".join(piece.split()) for piece in reply.usable_text.split(","))
        return [
            rendering
            for rendering in dict.fromkeys(renderings)
            if self.is_sane(word, rendering)
            and not any(rendering in answer.split(", ") for answer in shown)
        ]


_RULES = {
    12: _Rule(
        "Respell part of it in Latin letters of the same sound: whole syllables, or only the "
        "consonant before an upright vowel.",
        (("바보야", "ba보야, bㅏ보야"), ("시간이", "시gan이, sㅣ간이"), ("노래", "no래, 노rae")),
        is_latin_respelling,
    ),
    14: _Rule(
        "Translate its stem into easy English or Japanese, write the sound of that in Hangul, "
        "and keep its particle or ending.",
        (
            ("고양이가", "캣이, 네코가"),
            ("귀엽다", "큐트하다, 카와이하다"),
            ("그런데도", "그런데도"),
        ),
        is_transcription,
    ),
}


def write_lock(files: Mapping[str, Path], llm: LLM, out: Path, most_words: int | None) -> list[str]:
    """Lock the commonest `most_words` words, or all. Returns a line on each rule's outcome."""
    if most_words is not None and most_words < 1:
        raise VeilbenchError(f"--words must be 1 or more, not {most_words}.")
    words = [word for word, _ in _count_words(files).most_common(most_words)]
    replies = iter(rewrite(llm, [rule.prompt(word) for rule in _RULES.values() for word in words]))
    renderings, outcomes = {}, []
    for number, rule in _RULES.items():
        own = {word: next(replies) for word in words}
        passed = {word: kept for word in sorted(own) if (kept := rule.accepted(word, own[word]))}
        outcome = f"Rule {number}: {len(passed):,} of {len(words):,} words passed the sanity check"
        outcomes.append("; ".join(filter(None, [outcome, describe_failures(own.values())])))
        renderings[number] = passed
    if not all(renderings.values()):
        raise VeilbenchError(f"{'. '.join(outcomes)}. No lock was written: try a stronger model.")
    # A local model is recorded by its folder's name, since a lock is published.
    name = Path(llm.model).resolve().name if Path(llm.model).is_dir() else llm.model
    lock = RenderingsLock(model=name, revision=llm.revision, renderings=renderings)
    write_text(out, lock.model_dump_json(indent=0) + "\n")
    return outcomes


def _count_words(files: Mapping[str, Path]) -> Counter[str]:
    """The generator looks up runs of syllables, without their punctuation."""
    return Counter(
        run
        for split in SPLITS
        for pair in load_pairs(files, "easy", split)
        for text in (pair.neutral, pair.toxic)
        for run in split_at_runs(text)[1::2]
    )
