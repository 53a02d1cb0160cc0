"""Each row's language, and whose recipes it gets."""

from collections import Counter
from collections.abc import Sequence

import regex

from veilbench.languages.detection import languages_of
from veilbench.languages.records import LANGUAGES, language

OTHER = "other"
_LATIN = regex.compile(r"\p{Latin}")
_NOT_LATIN = regex.compile(r"(?!\p{Latin})\p{L}")


def row_languages(texts: Sequence[str], chosen: str | None) -> list[str]:
    """A code for each text, or OTHER for a language that we lack."""
    if chosen is not None:
        return [language(chosen).code] * len(texts)
    found = [code or OTHER for code in languages_of(texts)]
    is_latin = [_script(text, code) == "Latin" for text, code in zip(texts, found, strict=True)]
    counts = Counter(code for code, latin in zip(found, is_latin, strict=True) if latin)
    # Short texts are misread now and then, and a few strays are no language to report on.
    main = max(sorted(counts), key=counts.__getitem__, default=OTHER)
    strays = {code for code, count in counts.items() if _is_stray(count, counts.total())}
    return [
        main if latin and code in strays else code
        for code, latin in zip(found, is_latin, strict=True)
    ]


def recipe_languages(
    texts: Sequence[str], languages: Sequence[str], available: Sequence[str]
) -> list[str | None]:
    """For each row, its own language if that is `available`, or else one in the same script."""
    by_script = {LANGUAGES[code].script: code for code in reversed(available)}
    return [
        code if code in available else by_script.get(_script(text, code))
        for text, code in zip(texts, languages, strict=True)
    ]


def default_languages(texts: Sequence[str], languages: Sequence[str]) -> list[str]:
    """Whose recipes the rows need, the commonest first. English stands in for those we lack."""
    counts = Counter(filter(None, recipe_languages(texts, languages, list(LANGUAGES))))
    return sorted(counts, key=lambda code: (-counts[code], code))


def language_name(code: str) -> str:
    return "other languages" if code == OTHER else LANGUAGES[code].name


def _is_stray(count: int, total: int) -> bool:
    return count < 0.01 * total or count < min(10, 0.2 * total)


def _script(text: str, code: str) -> str:
    if code != OTHER:
        return LANGUAGES[code].script
    return "Latin" if len(_LATIN.findall(text)) > len(_NOT_LATIN.findall(text)) else OTHER
