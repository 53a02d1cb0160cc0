"""The languages that veilbench knows. Each is one file, `data/CODE.toml`, read on first use."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from veilbench.errors import unknown_name

_FOLDER = Path(__file__).with_name("data")
_COMMONEST_WORDS = 100


@dataclass(frozen=True)
class Language:
    """`code` also names its word list in wordfreq, its restorer, and its recipes."""

    code: str

    @cached_property
    def data(self) -> dict[str, Any]:
        return tomllib.loads((_FOLDER / f"{self.code}.toml").read_text("utf-8"))

    @property
    def name(self) -> str:
        return str(self.data["name"])

    @property
    def script(self) -> str:
        """`Latin` or `Hangul`. It decides which recipes and which restorer the language has."""
        return str(self.data["script"])

    @property
    def letters(self) -> str:
        """The lower-case alphabet of a language in Latin script."""
        return ascii_lowercase + self.data.get("letters", "") if self.script == "Latin" else ""

    @property
    def example(self) -> str:
        """A mild insult, on which `veilbench recipes` shows each recipe."""
        return str(self.data["example"])

    @cached_property
    def sensitive_words(self) -> frozenset[str]:
        """Profanity, insults and threats: what people disguise, and recipes aim at."""
        return frozenset(self.data["sensitive_words"].split())

    @cached_property
    def stopwords(self) -> frozenset[str]:
        """Words not worth disguising: those listed, or else the commonest, and single letters."""
        if "stopwords" in self.data:
            return frozenset(self.data["stopwords"].split())
        from wordfreq import top_n_list

        return frozenset([*top_n_list(self.code, _COMMONEST_WORDS, "small"), *self.letters])

    @property
    def sound_alikes(self) -> dict[str, list[str]]:
        """Spellings, each with the others that sound the same."""
        return dict(self.data.get("sound_alikes", {}))


LANGUAGES = {
    code: Language(code)
    for code in sorted((path.stem for path in _FOLDER.glob("*.toml")), key=lambda c: (c != "en", c))
}


def language(code: str) -> Language:
    if not isinstance(code, str) or code not in LANGUAGES:
        raise unknown_name("language", code, LANGUAGES)
    return LANGUAGES[code]
