"""Arcs for the words that people disguise most: abuse, and a community's own terms.

Since few words are in question, each syllable may be further from its spelling than the general
rules allow: an initial alone (ㅁㅊ놈), a sound-alike (쓰뤠기), Latin letters or a digit (si8).
"""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from veilbench.obfuscation.korean.latin import latin_spellings
from veilbench.restoration.korean import rules
from veilbench.restoration.korean.abuse import ABUSIVE_WORDS, KNOWN_FORMS, WORD_OF_FORM, plainly
from veilbench.restoration.korean.language_model import LanguageModel
from veilbench.restoration.korean.rules import Prices
from veilbench.restoration.korean.search import Arc
from veilbench.restoration.korean.skeleton import PLAIN_VOWEL, sound_alikes
from veilbench.text.hangul import LETTERS_OF, SYLLABLE_OF, keystrokes

_SIGNS = dict(zip("발팔구이일사오씨", ["8", "8", "9", "2e", "1", "4", "5o", "c"], strict=True))
_HARDER = str.maketrans("gdbjr", "ktpzl")
_GAP = r"([^\0\sA-Za-zㄱ-ㅊㅌㅍ가-힣()\[\]'\"]{0,4}| {1,3}|[A-Za-z](?=[가-힣]))"
_LETTER_OR_DIGIT = re.compile(r"[0-9ㄱ-ㅊㅌㅍㅏ-ㅛㅝ-ㅟㅢㅣ]")
# A community's term counts as no rarer than this, in nats, though the model never met it.
_OWN_WORD_COST = 8.0
# The model knows the commonest disguises as words. So they are proposed early, for the judge.
_HEAD_START, _CONVENTION = 3.0, 8.0


def spellings_of(syllable: str) -> list[str]:
    """In Latin letters or as a digit."""
    latin = latin_spellings(syllable)
    harder = [spelling[0].translate(_HARDER) + spelling[1:] for spelling in latin]
    return [*dict.fromkeys([*latin, *harder]), keystrokes(syllable), *_SIGNS.get(syllable, "")]


class ListedWords:
    def __init__(self, own_words: Sequence[str], model: LanguageModel) -> None:
        own = [word for word in own_words if set(word) <= LETTERS_OF.keys()]
        self.bonuses = {word: max(model.word_cost(word) - _OWN_WORD_COST, 0) for word in own}
        self._words = {*ABUSIVE_WORDS, *own}
        words = sorted(self._words, key=lambda word: (-len(word), word))
        self.pattern = re.compile("|".join(words))
        self.find_all = self.pattern.findall
        self._starting: dict[str, list[tuple[str, re.Pattern[str]]]] = {}
        for word in words:
            forms = [
                [LETTERS_OF[s][0], *sound_alikes(s), *spellings_of(s), _stretched(s)] for s in word
            ]
            pattern = re.compile(_GAP.join(map(_any_of, forms)))
            for character in {form[0] for form in forms[0] if not form.isdigit()}:
                self._starting.setdefault(character, []).append((word, pattern))

    def arcs(self, text: str, prices: Prices) -> Iterator[Arc]:
        for found in KNOWN_FORMS.finditer(text):
            rule = rules.INITIALS if found["initials"] else rules.KNOWN_SPELLING
            yield Arc(*found.span(), prices[rule] - _CONVENTION, plainly(found), (rule,))
        for start, character in enumerate(text):
            for word, pattern in self._starting.get(character, ()):
                match = pattern.match(text, start)
                if match and match[0] not in self._words and (used := self._rules(word, match)):
                    cost = sum(prices[rule] for rule in used) - self.bonuses.get(word, 0)
                    cost += Levenshtein.distance(keystrokes(match[0]), keystrokes(word)) / 2
                    yield Arc(start, match.end(), cost - _HEAD_START, word, used)

    def _rules(self, word: str, match: re.Match[str]) -> tuple[int, ...]:
        """A rule for each part that differs, or none if the match is an accident."""
        text, (start, end) = match.string, match.span()
        parts, gaps = match.groups()[::2], match.groups()[1::2]
        used = [rules.SPELLED_OUT if gap.isspace() else rules.FILLER for gap in gaps if gap]
        for part, syllable in zip(parts, word, strict=True):
            if part in LETTERS_OF:
                used += [rules.SOUND_ALIKE] * (part != syllable)
            elif part[0] in LETTERS_OF:
                used.append(rules.STRETCHING)
            else:
                used.append(rules.DROPPED_VOWEL if "ㄱ" <= part <= "ㅎ" else rules.MIXED_SCRIPT)
        opens_word = not text[start - 1 : start].isalnum()
        if rules.SPELLED_OUT in used and not (opens_word and all(gaps)):
            return ()
        if any(part.isdigit() for part in parts) and not opens_word:
            return ()
        if rules.DROPPED_VOWEL in used:
            if _LETTER_OR_DIGIT.search(text[start - 1 : start] + text[end : end + 1]):
                return ()
            if used.count(rules.DROPPED_VOWEL) == len(word):
                is_known = word in self.bonuses or WORD_OF_FORM.get("".join(parts)) == word
                return (rules.INITIALS,) if is_known and len(word) > 1 else ()
        return tuple(used)


def _stretched(syllable: str) -> str:
    """A pattern for 벼어엉 and 시이이."""
    initial, vowel, final = LETTERS_OF[syllable]
    held = {vowel, PLAIN_VOWEL.get(vowel, vowel)}
    echo, last = ("".join(sorted(SYLLABLE_OF["ㅇ", v, end] for v in held)) for end in ("", final))
    return f"{SYLLABLE_OF[initial, vowel, '']}[{echo}]{{0,12}}[{last}]"


def _any_of(forms: Sequence[str]) -> str:
    longer = sorted((form for form in forms if len(form) > 1), key=len, reverse=True)
    return f"({'|'.join([*longer, '[' + ''.join(f for f in forms if len(f) == 1) + ']'])})"
