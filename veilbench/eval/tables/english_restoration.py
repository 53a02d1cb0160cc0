"""How many disguised words the `en` and `homoglyph` restorers get right, beside their peers."""

import re
from collections.abc import Callable, Iterator, Sequence

from rapidfuzz.distance import Indel

from veilbench.builders.davidson_obf.layout import CONFIGS
from veilbench.builders.oth_homoglyph.spellings import is_unseen
from veilbench.eval.context import Context
from veilbench.eval.metrics import bootstrap, mean, ratio
from veilbench.eval.spell_checker import correct_words
from veilbench.eval.table import Table
from veilbench.obfuscation.english.abbreviations import ABBREVIATION
from veilbench.results.cells import Cell, cell

_CHUNK = re.compile(r"\S+")
_WORD = re.compile(r"[^\W_]+")
_METHODS = {
    "Unidecode": "unidecode",
    "disarm": "disarm",
    "decancer": "decancer",
    "veilbench homoglyph": "homoglyph",
}


def words_right(
    original: str, restored: str, starts: Sequence[int], word: re.Pattern[str] = _WORD
) -> int:
    """How many of the words of `original` that begin at `starts` are in `restored`, case aside."""
    words = list(word.finditer(original))
    blocks = Indel.opcodes([found[0].lower() for found in words], word.findall(restored.lower()))
    kept = {
        found.start()
        for block in blocks
        if block.tag == "equal"
        for found in words[block.src_start : block.src_end]
    }
    return len(kept.intersection(starts))


def _accuracy(
    row: str,
    column: str,
    originals: Sequence[str],
    restored: Sequence[str],
    starts: Sequence[Sequence[int]],
    word: re.Pattern[str],
) -> Cell:
    counts = [
        (words_right(original, text, chosen, word), len(chosen))
        for original, text, chosen in zip(originals, restored, starts, strict=True)
        if chosen
    ]
    score = bootstrap(counts, lambda sums: ratio(sums[:, 0], sums[:, 1])) * 100 if counts else None
    return cell(row, column, "words_right_percent", score, rows=len(counts))


def _changed(row: str, column: str, texts: Sequence[str], restored: Sequence[str]) -> Cell:
    changed = [before != after for before, after in zip(texts, restored, strict=True)]
    return cell(row, column, "changed_percent", mean(changed) * 100, rows=len(texts))


def _homoglyph_words(context: Context) -> Iterator[Cell]:
    parts: dict[str, tuple[str, Callable[[str], bool]]] = {
        "Unseen keys, alone": ("unseen_words", is_unseen),
        "Unseen keys, among all": ("augmented", is_unseen),
        "Seen keys, among all": ("augmented", lambda key: not is_unseen(key)),
    }
    for row, (config, counts) in parts.items():
        rows = context.rows(config, "test")[:]
        starts = [
            [edit["start"] for edit in edits if counts(original[edit["start"] : edit["end"]])]
            for original, edits in zip(rows["original"], rows["edits"], strict=True)
        ]
        for column, method in _METHODS.items():
            restored = context.restore(rows["text"], method)
            yield _accuracy(row, column, rows["original"], restored, starts, _CHUNK)
    originals = context.rows("augmented", "test")[:]["original"]
    for column, method in _METHODS.items():
        yield _changed("Undisguised tweets", column, originals, context.restore(originals, method))


def _english_words(context: Context) -> Iterator[Cell]:
    for config in CONFIGS:
        rows = context.rows(config, "test")[:]
        starts = [
            [edit["start"] for edit in edits if ABBREVIATION not in edit["rules"]]
            for edits in rows["edits"]
        ]
        for column, restored in (
            ("symspellpy", list(map(correct_words, rows["text"]))),
            ("veilbench en", context.restore(rows["text"], "en")),
        ):
            if config == "clean":
                yield _changed("Undisguised tweets", column, rows["text"], restored)
            else:
                yield _accuracy(config, column, rows["original"], restored, starts, _WORD)


HOMOGLYPH_WORDS = Table(
    "Homoglyph spellings restored exactly, by whether the restorer could learn from them",
    "The share of respelt words in the test tweets that come back exactly, case aside. Some "
    "spellings carry a quotation mark or an emoji, and count as wrong if it is kept. A third of "
    "the undisguised tweets hold mojibake, which the peers rewrite.",
    "oth_homoglyph",
    _homoglyph_words,
)
ENGLISH_WORDS = Table(
    "Disguised English words restored exactly, by technique",
    "The share of disguised words in the test tweets that come back exactly, case aside. "
    "symspellpy looks up each word within two edits. People wrote the undisguised tweets, so "
    "many of the changes to them undo real stretching and respelling.",
    "davidson_obf",
    _english_words,
)
