"""Other people's normalisers, as restoration methods. Each library is imported on first use."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

from veilbench.errors import require_extra
from veilbench.restoration.alignment import edits_between
from veilbench.restoration.engine import Restored, restored


class Baseline(NamedTuple):
    name: str
    module: str
    function_of: Callable[[Any], Callable[[str], str]]

    def restore_batch(self, texts: Sequence[str]) -> list[Restored]:
        require_extra("eval", f"The method {self.name!r}", self.module)
        normalise = self.function_of(import_module(self.module))
        return [restored(text, edits_between(text, normalise(text), self.name)) for text in texts]


def _normal_form(name: str, form: Any) -> Baseline:
    return Baseline(name, "unicodedata", lambda _: partial(unicodedata.normalize, form))


NONE = Baseline("none", "builtins", lambda _: str)
NFC = _normal_form("nfc", "NFC")
NFKD = _normal_form("nfkd", "NFKD")
UNIDECODE = Baseline("unidecode", "unidecode", lambda library: library.unidecode)
CYRTRANSLIT = Baseline("cyrtranslit", "cyrtranslit", lambda library: library.to_latin)
DISARM = Baseline("disarm", "disarm", lambda library: library.normalize_confusables)
DECANCER = Baseline(
    "decancer",
    "decancer_py",
    lambda library: lambda text: str(library.parse(text, retain_capitalization=True)),
)
