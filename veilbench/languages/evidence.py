"""How much each word of a text speaks for each language.

The evidence is the log of how much commoner the word is in that language than one that wordfreq
does not list. Languages that we lack take part, so that Turkish is not taken for one of ours.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from struct import Struct
from threading import Lock
from unicodedata import normalize

from veilbench.languages.records import LANGUAGES
from veilbench.text.hangul import has_hangul
from veilbench.text.normal_forms import normalised

_OTHER_LATIN = "ca cs da fi fil hu id is lt lv nb ro sh sk sl sv tr vi"
_OTHER_SCRIPT = ""
CANDIDATES = tuple(dict.fromkeys([*LANGUAGES, *_OTHER_LATIN.split(), _OTHER_SCRIPT]))

# Evidence is in wordfreq's own unit, the centibel: 100 is a factor of ten.
_UNLISTED = 650
_RAREST = 570
_RAREST_OF_OTHERS = 500  # their short lists are enough to tell that a text is not ours
_NO_ACCENTS = 70  # what a word loses by being typed without its accents
_OWN_LETTER = 150
_OWN_SCRIPT = 400
_FAR_BETTER = 50

_LONGEST_WORD = 40
_LEET = str.maketrans("013457@$!’", "oieastasi'")
_PLAIN_LETTERS = str.maketrans({"ł": "l", "œ": "oe", "æ": "ae"})
_PUNCTUATION = '.,;:!?"()'
_EDGE_SIGNS = "!@'’"
_pieces = re.compile(r"(?:[^\W_]|[@$!'’])+").findall
_is_address = re.compile(r"[@#<]\w|.*(?://|www\.|@\w+\.)").match
_has_latin = re.compile("[a-z\xdf-\u024f]").search
_has_letter = re.compile(r"[^\W\d_]").search
_ideographs = re.compile("[\u3040-\u30ff\u4e00-\u9fff]").findall

# A word's evidence for all languages is one integer, 32 bits to each, so that `sum` adds a text up.
# Two counts lie above the languages' lanes: see `unknown_words` and `against_english`.
_LANES = Struct(f"<{len(CANDIDATES)}I")
LANE = {code: 1 << 32 * place for place, code in enumerate(CANDIDATES)}
_OURS = Struct(f"<{len(LANGUAGES)}I")
_UNKNOWN_SHIFT = 8 * _LANES.size
_AGAINST_SHIFT = _UNKNOWN_SHIFT + 32
_UNKNOWN_WORD = 1 << _UNKNOWN_SHIFT
_loading = Lock()


def unpacked(evidence: int) -> tuple[int, ...]:
    """The evidence for each of `CANDIDATES`."""
    return _LANES.unpack_from(evidence.to_bytes(_LANES.size + 8, "little"))


def lane(evidence: Iterable[int], place: int) -> list[int]:
    """What each says for one of `CANDIDATES`."""
    shift = 32 * place
    return [each >> shift & 0xFFFFFFFF for each in evidence]


def unknown_words(evidence: int) -> int:
    """How many words of Latin letters are listed in no language."""
    return evidence >> _UNKNOWN_SHIFT & 0xFFFFFFFF


def against_english(evidence: int) -> int:
    """How much the words that suit another of our languages far better would gain by it."""
    return evidence >> _AGAINST_SHIFT


def evidence_by_chunk(text: str) -> Iterator[int]:
    """For each piece between white space."""
    chunks = text.split()
    if len(text) > _LONGEST_WORD and max(map(len, chunks), default=0) > _LONGEST_WORD:
        chunks = [chunk[:_LONGEST_WORD] for chunk in chunks]  # which bounds the cache
    return map(_chunk_evidence, chunks)


@lru_cache(maxsize=1 << 16)
def _chunk_evidence(chunk: str) -> int:
    word = chunk.strip(_PUNCTUATION)
    is_plain = word.isascii() and word.isalpha()
    evidence = _word_evidence(word.lower()) if is_plain else _odd_evidence(chunk)
    ours = _OURS.unpack_from(evidence.to_bytes(_LANES.size + 8, "little"))
    gain = max(ours) - ours[0] - _FAR_BETTER
    return evidence + (gain << _AGAINST_SHIFT) if gain > 0 else evidence


def _odd_evidence(chunk: str) -> int:
    if _is_address(chunk):
        return 0
    if not chunk.isascii():
        if has_hangul(chunk):
            return _OWN_SCRIPT * LANE["ko"] * (1 + len(chunk) // 4)
        chunk = normalize("NFKC", chunk).casefold()
        if not _has_latin(chunk):
            # Chinese has no spaces. One letter of another alphabet may be notation or a disguise.
            words = (len(_ideographs(chunk)) + 1) // 2 or sum(map(str.isalpha, chunk)) > 1
            return _OWN_SCRIPT * words * LANE[_OTHER_SCRIPT]
    return sum(_word_evidence(piece.strip(_EDGE_SIGNS)) for piece in _pieces(chunk.casefold()))


def _word_evidence(word: str) -> int:
    # A letter alone is as likely to be part of a spaced word as to be a word.
    if len(word) < 2 or not _has_letter(word):
        return 0
    if not word.isascii() and _ideographs(word):
        return _OWN_SCRIPT * (len(_ideographs(word)) // 2) * LANE[_OTHER_SCRIPT]
    with _loading:
        table = _evidence_table()
    unknown = _UNKNOWN_WORD * word.isalpha()
    if evidence := table.get(word := word if unknown else word.translate(_LEET)):
        return evidence
    if "'" in word:
        return sum(table.get(part, 0) for part in word.split("'"))
    if word.isascii():
        return unknown
    accents = {letter for letter in word if not letter.isascii()}
    owners = [code for code, record in LANGUAGES.items() if accents <= set(record.letters)]
    return unknown + _OWN_LETTER * sum(map(LANE.__getitem__, owners))


@cache
def _evidence_table() -> dict[str, int]:
    from wordfreq import available_languages, read_cBpack

    files = available_languages("small")
    table: dict[str, int] = {}
    for code in CANDIDATES:
        is_ours = code in LANGUAGES
        if code == _OTHER_SCRIPT or (is_ours and LANGUAGES[code].script != "Latin"):
            continue
        bands = read_cBpack(files[code])[: _RAREST if is_ours else _RAREST_OF_OTHERS]
        for word, evidence in _evidence_by_word(bands, LANE[code]).items():
            table[word] = table[word] + evidence if word in table else evidence
    return table


def _evidence_by_word(bands: Sequence[Sequence[str]], unit: int) -> dict[str, int]:
    """Band n holds the words whose frequency is n centibels under one."""
    found: dict[str, int] = {}
    for centibels in reversed(range(len(bands))):
        found.update(dict.fromkeys(bands[centibels], (_UNLISTED - centibels) * unit))
    for centibels, band in enumerate(bands):
        evidence = (_UNLISTED - _NO_ACCENTS - centibels) * unit
        accented = " ".join([word for word in band if not word.isascii()])
        plain = normalised(accented.translate(_PLAIN_LETTERS), "NFD").encode("ascii", "ignore")
        for word in plain.decode().split():
            if found.get(word, 0) < evidence:
                found[word] = evidence
    return found
