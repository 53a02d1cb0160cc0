"""How many disguised words the `en` and `homoglyph` restorers get right, beside their peers."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from rapidfuzz.distance import Indel

from veilbench.builders.davidson_obf.configs import BALANCED, CONFIGS
from veilbench.builders.oth_homoglyph.spellings import is_unseen, word_of
from veilbench.eval.context import Context
from veilbench.eval.metrics import mean, share
from veilbench.eval.ranking import Ranking
from veilbench.eval.systems.attacks import attacks
from veilbench.eval.systems.restorers import NamedRestorer, Peer, restorers
from veilbench.eval.systems.spell_checker import BY_WORD
from veilbench.eval.tables.table import RECIPES, RESTORERS, Table
from veilbench.obfuscation.english.abbreviations import ABBREVIATION
from veilbench.results.cells import Cell, cell

_CHUNK = re.compile(r"\S+")
_WORD = re.compile(r"[^\W_]+")
_ENGLISH: dict[str, str | Peer] = {"symspellpy": BY_WORD, "veilbench en": "en"}
_HOMOGLYPH = {
    "Unidecode": "unidecode",
    "disarm": "disarm",
    "decancer": "decancer",
    "veilbench homoglyph": "homoglyph",
}


def words_right(
    original: str, restored: str, starts: Sequence[int], word: re.Pattern[str] = _WORD
) -> int:
    """How many of the words of `original` that begin at `starts` are in `restored`, case aside."""
    return len(_starts_kept(original, restored, word).intersection(starts))


def _starts_kept(original: str, restored: str, word: re.Pattern[str]) -> set[int]:
    words = list(word.finditer(original))
    blocks = Indel.opcodes([found[0].lower() for found in words], word.findall(restored.lower()))
    return {
        found.start()
        for block in blocks
        if block.tag == "equal"
        for found in words[block.src_start : block.src_end]
    }


def _accuracy(
    row: str,
    restorer: NamedRestorer,
    rows: Mapping[str, Sequence[str]],
    starts: Sequence[Sequence[int]],
) -> Cell:
    restored = restorer.restore(rows["text"])
    counts = [
        (words_right(original, text, chosen), len(chosen))
        for original, text, chosen in zip(rows["original"], restored, starts, strict=True)
        if chosen
    ]
    score = share(*zip(*counts, strict=True)) * 100 if counts else None
    return cell(
        row, restorer.name, "words_right_percent", score, rows=len(counts), **restorer.fields
    )


def _accuracy_by_word(
    row: str,
    restorer: NamedRestorer,
    rows: Mapping[str, Sequence[str]],
    keys: Sequence[Mapping[int, str]],
) -> Cell:
    """A few hundred words recur in every tweet, so it is the words that are resampled."""
    right: list[bool] = []
    words: list[str] = []
    restored = restorer.restore(rows["text"])
    for original, text, chosen in zip(rows["original"], restored, keys, strict=True):
        kept = _starts_kept(original, text, _CHUNK) if chosen else set()
        right += [start in kept for start in chosen]
        words += map(word_of, chosen.values())
    score, tweets = mean(right, words) * 100 if right else None, sum(map(bool, keys))
    return cell(row, restorer.name, "words_right_percent", score, rows=tweets, **restorer.fields)


def _changed(restorer: NamedRestorer, texts: Sequence[str]) -> Cell:
    name, restore, fields = restorer
    changed = mean([a != b for a, b in zip(texts, restore(texts), strict=True)]) * 100
    return cell("Undisguised tweets", name, "changed_percent", changed, rows=len(texts), **fields)


def _homoglyph_words(context: Context) -> Iterator[Cell]:
    parts: dict[str, tuple[str, Callable[[str], bool]]] = {
        "Unseen keys, alone": ("unseen_words", is_unseen),
        "Unseen keys, among all": ("augmented", is_unseen),
        "Seen keys, among all": ("augmented", lambda key: not is_unseen(key)),
    }
    for row, (config, counts) in parts.items():
        rows = context.rows(config, "test")[:]
        keys = [
            {e["start"]: key for e in edits if counts(key := original[e["start"] : e["end"]])}
            for original, edits in zip(rows["original"], rows["edits"], strict=True)
        ]
        for restorer in restorers(context, _HOMOGLYPH):
            yield _accuracy_by_word(row, restorer, rows, keys)
    originals = context.rows("augmented", "test")[:]["original"]
    yield from (_changed(restorer, originals) for restorer in restorers(context, _HOMOGLYPH))


def _english_words(context: Context) -> Iterator[Cell]:
    clean = context.rows("clean", "test")[:]
    yield from (_changed(restorer, clean["text"]) for restorer in restorers(context, _ENGLISH))
    for config in (name for name in CONFIGS if name not in ("clean", BALANCED)):
        rows = context.rows(config, "test")[:]
        starts = [
            [edit["start"] for edit in edits if ABBREVIATION not in edit["rules"]]
            for edits in rows["edits"]
        ]
        for restorer in restorers(context, _ENGLISH):
            yield _accuracy(config, restorer, rows, starts)
    for attack in attacks(context, "en", clean["text"], clean["id"], clean["targets"]):
        rows = {"text": attack.texts, "original": clean["text"]}
        starts = [
            [edit.start for edit in result.edits if ABBREVIATION not in edit.rules]
            for result in attack.results
        ]
        for restorer in restorers(context, _ENGLISH, new_rows=True):
            restorer = restorer._replace(fields=attack.fields | restorer.fields)
            yield _accuracy(attack.name, restorer, rows, starts)


HOMOGLYPH_WORDS = Table(
    "Homoglyph spellings restored exactly, by whether the restorer could learn from them",
    "The share of respelt words in the test tweets that come back exactly, case aside. Some "
    "spellings carry a quotation mark or an emoji, and count as wrong if it is kept. A third of "
    "the undisguised tweets hold mojibake, which the peers rewrite. Intervals resample words.",
    "oth_homoglyph",
    _homoglyph_words,
    takes=RESTORERS,
    ranking=Ranking(lower=("changed",)),
)
ENGLISH_WORDS = Table(
    "Disguised English words restored exactly, by technique",
    "The share of disguised words in the test tweets that come back exactly, case aside. "
    "symspellpy looks up each word within two edits. People wrote the undisguised tweets, so "
    "many of the changes to them undo real stretching and respelling.",
    "davidson_obf",
    _english_words,
    takes=RESTORERS | RECIPES,
    languages=("en",),
    ranking=Ranking(lower=("changed",)),
)
