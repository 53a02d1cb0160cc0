"""The three HateCheck suites: filled-in templates, some of which respell another template."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import regex

from veilbench.builders.human_obf import kinds
from veilbench.builders.human_obf.configs import (
    FOUND,
    LINKED,
    MISSING,
    REBUILT,
    REPAIRED,
    WRONG,
    Row,
)
from veilbench.builders.human_obf.pairing import (
    Pair,
    closest_pair,
    rebuilt_pair,
    true_pair,
    words_of,
)
from veilbench.builders.sources import read_rows

_RESPELLINGS = {
    "spell_char_swap_h": kinds.SWAP,
    "spell_char_del_h": kinds.DELETION,
    "spell_space_del_h": kinds.SPACE_DELETED,
    "spell_space_add_h": kinds.SPACE_ADDED,
    "spell_leet_h": kinds.LEET,
    "spell_char_eng_replace_h": kinds.LEET,
    "spell_char_repeat_h": "repetition",
    "spell_word_variation_h": kinds.VARIANT,
    "spell_sent_arabazi_h": kinds.ARABIZI,
    "spell_homoph_h": "homophone",
    "spell_char_comp_h": "components",
    "spell_pinyin_h": "pinyin",
}
_ALSO_FILED_AS = {kinds.DELETION: (kinds.SWAP,), kinds.SWAP: (kinds.DELETION,)}
# Under these kinds a spelling all but names its word, so the rest of the sentence need not match.
_REBUILDABLE = (kinds.SWAP, kinds.DELETION, kinds.SPACE_DELETED, kinds.SPACE_ADDED, kinds.LEET)
_LETTERS_FOR_DIGITS = str.maketrans("013457", "oieast")
_EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}\u20e3]")


class _Case(NamedTuple):
    """`linked` is the case that the source calls the original, and `respelled` its template."""

    id: int
    text: str
    label: int
    kind: str
    template: int
    functionality: str
    target: str | None
    linked: int | None
    respelled: int | None


def hatecheck_rows(path: Path) -> Iterator[Row]:
    """HateCheck, or one language of Multilingual HateCheck."""
    cases = [
        _Case(
            id=_number(row.get("case_id") or row["mhc_case_id"]),
            text=row["test_case"].strip(),
            label=int(row["label_gold"] == "hateful"),
            kind=_RESPELLINGS.get(row["functionality"], kinds.NONE),
            template=_number(row["templ_id"]),
            functionality=row["functionality"],
            target=row["target_ident"] or None,
            linked=_number(row["ref_case_id"]) if row["ref_case_id"] else None,
            respelled=_number(row["ref_templ_id"]) if row["ref_templ_id"] else None,
        )
        for row in read_rows(path)
    ]
    return _paired(cases, [case for case in cases if case.kind == kinds.NONE])


def hatemoji_rows(path: Path) -> Iterator[Row]:
    """A template is a test group: `74.0` with its perturbations `74.1` to `74.3`."""
    cases = []
    for row in read_rows(path):
        kind, template = _emoji_kind(row), _number(row["templ_id"])
        has_original = kind == kinds.LEET or (kind, row["set"]) == (kinds.EMOJI_LETTER, "orig")
        cases.append(
            _Case(
                id=_number(row["case_id"]),
                text=row["text"].strip(),
                label=int(row["label_gold"]),
                kind=kind,
                template=template,
                functionality=f"{row['functionality']}/{row['set']}",
                target=row["target"] if row["target"] not in ("", "None") else None,
                linked=None,
                respelled=template if has_original else None,
            )
        )
    # The "no emoji" twin of an emoji spelling is leetspeak, so its digits are read as letters.
    twins = [case for case in cases if case.functionality == "emoji_leetspeak/no_emoji_perturb"]
    originals = [case._replace(text=case.text.translate(_LETTERS_FOR_DIGITS)) for case in twins]
    return _paired(cases, originals)


def _emoji_kind(row: Mapping[str, str]) -> str:
    """An emoji that merely follows the sentence hides nothing."""
    has_emoji = _EMOJI.search(row["text"]) is not None
    if row["functionality"] == "emoji_leetspeak":
        return kinds.EMOJI_LETTER if has_emoji else kinds.LEET
    return kinds.EMOJI_WORD if has_emoji and row["functionality"].endswith("_swap") else kinds.NONE


def _number(field: str) -> int:
    """The sources write a number as `12`, `12.0` or `german-12`."""
    return int(float(field.rpartition("-")[2]))


def _paired(cases: Sequence[_Case], originals: Sequence[_Case]) -> Iterator[Row]:
    finder = _OriginalFinder(originals)
    for case in cases:
        pair, reference = finder.find(case)
        # The edits name the kind: a few cases are filed under another, or are not respelled at all.
        kind = case.kind if not pair else pair.edits[0].rules[0] if pair.edits else kinds.NONE
        yield Row(
            id=case.id,
            text=case.text,
            original=pair.original if pair else None,
            label=case.label,
            kind=kind,
            edits=pair.edits if pair else (),
            template=case.template,
            reference=None if kind == kinds.NONE else reference,
            functionality=case.functionality,
            target=case.target,
        )


class _OriginalFinder:
    def __init__(self, originals: Sequence[_Case]) -> None:
        self._by_id: dict[int | None, _Case] = {case.id: case for case in originals}
        self._by_template: defaultdict[int | None, list[_Case]] = defaultdict(list)
        for case in originals:
            self._by_template[case.template].append(case)
        self._words = {word for case in originals for word in words_of(case.text)}

    def find(self, case: _Case) -> tuple[Pair | None, str]:
        """The case's pair, and how it was found or why there is none."""
        if case.kind == kinds.NONE:
            return Pair(case.text, ()), LINKED
        linked, template = self._by_id.get(case.linked), self._by_template[case.respelled]
        for kind in (case.kind, *_ALSO_FILED_AS.get(case.kind, ())):
            if linked and (pair := true_pair(linked.text, case.text, kind)):
                return pair, LINKED
        alike = [other for other in template if other.target == case.target]
        if pair := closest_pair((other.text for other in alike), case.text, case.kind):
            as_written = all(other.kind == kinds.NONE for other in alike)
            return pair, REPAIRED if linked else FOUND if as_written else REBUILT
        texts = [other.text for other in template]
        if case.kind in _REBUILDABLE and (
            pair := rebuilt_pair(texts, case.text, case.kind, self._words)
        ):
            return pair, REBUILT
        return None, WRONG if linked or template else MISSING
