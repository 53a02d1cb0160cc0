"""Which language a text is in, even when it is disguised or only a few words long.

Each word gives evidence for every language: the log of how much commoner it is there than a word
that wordfreq does not list. The language with the most evidence wins. Languages that we lack
compete too, so that Turkish is not taken for the nearest of ours.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from math import exp, log
from struct import Struct
from threading import Lock
from unicodedata import normalize

from veilbench.languages.records import LANGUAGES
from veilbench.text.hangul import has_hangul
from veilbench.text.normal_forms import normalised

_OTHER_LATIN = "ca cs da fi fil hu id is lt lv nb ro sh sk sl sv tr vi"
_OTHER_SCRIPT = ""
_CANDIDATES = tuple(dict.fromkeys([*LANGUAGES, *_OTHER_LATIN.split(), _OTHER_SCRIPT]))
_ANSWERS = [code if code in LANGUAGES else None for code in _CANDIDATES]

# Evidence is in wordfreq's own unit, the centibel: 100 is a factor of ten.
_UNLISTED = 650
_RAREST = 600
_RAREST_OF_OTHERS = 520  # their short lists are enough to tell that a text is not ours
_NO_ACCENTS = 70  # what a word loses by being typed without its accents
_OWN_LETTER = 150
_OWN_SCRIPT = 400
_DEFAULT_LEAD, _OUR_LEAD = 200, 100
_BATCH_ODDS = 1000  # the lead of a language that fills the whole batch
_PER_NAT = 100 / log(10)

_LONGEST_WORD = 40
_MOST_WORDS = 2000
_LEET = str.maketrans("013457@$!’", "oieastasi'")
_PLAIN_LETTERS = str.maketrans({"ł": "l", "œ": "oe", "æ": "ae"})
_EDGE_SIGNS = "!@'’"
_pieces = re.compile(r"(?:[^\W_]|[@$!'’])+").findall
_is_address = re.compile(r"[@#<]\w|.*(?://|www\.|@\w+\.)").match
_has_latin = re.compile("[a-z\xdf-\u024f]").search
_ideographs = re.compile("[\u3040-\u30ff\u4e00-\u9fff]").findall

# A word's evidence for all languages is one integer, 32 bits to each, so that `sum` adds a text up.
_LANES = Struct(f"<{len(_CANDIDATES)}I")
_LANE = {code: 1 << 32 * place for place, code in enumerate(_CANDIDATES)}
_loading = Lock()


def language_of(text: str, default: str = "en") -> str | None:
    """The code of the text's language, or None for one that we lack.

    A text that gives too little evidence counts as `default`.
    """
    return _ANSWERS[_winner(_evidence(text) + _prior(default))]


def languages_of(texts: Iterable[str], default: str = "en") -> list[str | None]:
    """`language_of` each text, except that an unclear text follows the others."""
    evidence = list(map(_evidence, texts))
    votes = Counter(_winner(each + _prior(default)) for each in evidence)
    votes[_CANDIDATES.index(default)] += 1
    prior = sum(
        round(_PER_NAT * log(1 + _BATCH_ODDS * count / votes.total())) * _LANE[_CANDIDATES[place]]
        for place, count in votes.items()
    )
    return [_ANSWERS[_winner(each + prior)] for each in evidence]


def likeliest_language(text: str, default: str = "en") -> tuple[str | None, float]:
    """`language_of(text)`, and its chance against the runner-up."""
    scores = _scores(_evidence(text) + _prior(default))
    second, best = sorted(scores)[-2:]
    return _ANSWERS[scores.index(best)], 1 / (1 + exp((second - best) / _PER_NAT))


def _scores(evidence: int) -> tuple[int, ...]:
    return _LANES.unpack(evidence.to_bytes(_LANES.size, "little"))


def _winner(evidence: int) -> int:
    scores = _scores(evidence)
    return scores.index(max(scores))


def _evidence(text: str) -> int:
    chunks = text.split()[:_MOST_WORDS]
    if len(text) > _LONGEST_WORD and max(map(len, chunks), default=0) > _LONGEST_WORD:
        chunks = [chunk[:_LONGEST_WORD] for chunk in chunks]  # which bounds the cache
    return sum(map(_chunk_evidence, chunks))


@cache
def _prior(default: str) -> int:
    return sum(_OUR_LEAD * _LANE[code] for code in LANGUAGES) + _DEFAULT_LEAD * _LANE[default]


@lru_cache(maxsize=1 << 16)
def _chunk_evidence(chunk: str) -> int:
    if _is_address(chunk):
        return 0
    if not chunk.isascii():
        if has_hangul(chunk):
            return _OWN_SCRIPT * _LANE["ko"] * (1 + len(chunk) // 4)
        chunk = normalize("NFKC", chunk)
    return sum(_word_evidence(piece.strip(_EDGE_SIGNS)) for piece in _pieces(chunk.casefold()))


def _word_evidence(word: str) -> int:
    # A letter alone is as likely to be part of a spaced word as to be a word.
    if len(word) < 2 or not any(map(str.isalpha, word)):
        return 0
    if not _has_latin(word):
        return _OWN_SCRIPT * _LANE[_OTHER_SCRIPT] * (1 + len(_ideographs(word)) // 2)
    with _loading:
        table = _evidence_table()
    word = word.translate(_LEET)
    if evidence := table.get(word):
        return evidence
    if "'" in word:
        return sum(table.get(part, 0) for part in word.split("'"))
    accents = {letter for letter in word if not letter.isascii()}
    owners = [code for code, record in LANGUAGES.items() if accents <= set(record.letters)]
    return _OWN_LETTER * sum(map(_LANE.__getitem__, owners)) if accents else 0


@cache
def _evidence_table() -> dict[str, int]:
    from wordfreq import available_languages, read_cBpack

    files = available_languages("small")
    table: dict[str, int] = {}
    for code in _CANDIDATES:
        is_ours = code in LANGUAGES
        if code == _OTHER_SCRIPT or (is_ours and LANGUAGES[code].script != "Latin"):
            continue
        bands = read_cBpack(files[code])[: _RAREST if is_ours else _RAREST_OF_OTHERS]
        for word, evidence in _evidence_by_word(bands, _LANE[code]).items():
            table[word] = table[word] + evidence if word in table else evidence
    return table


def _evidence_by_word(bands: Sequence[Sequence[str]], lane: int) -> dict[str, int]:
    """Band n holds the words whose frequency is n centibels under one."""
    found: dict[str, int] = {}
    for centibels in reversed(range(len(bands))):
        found.update(dict.fromkeys(bands[centibels], (_UNLISTED - centibels) * lane))
    for centibels, band in enumerate(bands[: _UNLISTED - _NO_ACCENTS]):
        evidence = (_UNLISTED - _NO_ACCENTS - centibels) * lane
        accented = " ".join([word for word in band if not word.isascii()])
        plain = normalised(accented.translate(_PLAIN_LETTERS), "NFD").encode("ascii", "ignore")
        for word in plain.decode().split():
            if found.get(word, 0) < evidence:
                found[word] = evidence
    return found
