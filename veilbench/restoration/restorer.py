"""`Restorer`: one of our restorers with its options."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from threading import RLock
from typing import NamedTuple

from veilbench.errors import VeilbenchError, checked_share, unknown_name
from veilbench.languages.records import LANGUAGES
from veilbench.restoration.composition import in_sequence, until_stable
from veilbench.restoration.engine import Engine, Options, Restored
from veilbench.restoration.kept_terms import KeptTerms
from veilbench.text.collector import collector_paused
from veilbench.text.limits import check_text


class Entry(NamedTuple):
    """`home` is the engine's `load_engine`, as `module:name` under this package."""

    summary: str
    home: str


ENGINES = {
    **{
        code: Entry(record.name, "latin.restorer:load_engine")
        for code, record in LANGUAGES.items()
        if record.script == "Latin"
    },
    "ko": Entry("Korean", "korean.restorer:load_engine"),
    "auto": Entry("the language of each text", "auto:load_engine"),
    "homoglyph": Entry(
        "only look-alike characters, in English words", "homoglyph.restorer:load_engine"
    ),
}

_loading = RLock()  # Threads that start together must not each read the tables.


@dataclass(frozen=True, init=False)
class Restorer:
    """Undoes disguises in `language`, which is a code such as "en", "auto" or "homoglyph".

    Edits whose confidence is under `min_confidence` are not made. Words and phrases in `keep` are
    never changed. `words` are a community's own terms, which a disguise may be restored to.
    `folder` holds statistics written by `veilbench fit`, to use in place of those that ship.
    """

    language: str
    min_confidence: float
    keep: tuple[str, ...]
    words: tuple[str, ...]
    folder: Path | None

    def __init__(
        self,
        language: str,
        *,
        min_confidence: float = 0.0,
        keep: Iterable[str] = (),
        words: Iterable[str] = (),
        folder: str | PathLike[str] | None = None,
    ) -> None:
        if not isinstance(language, str) or language not in ENGINES:
            raise unknown_name("language", language, ENGINES)
        if folder is not None and not Path(folder).is_dir():
            raise VeilbenchError(
                f"{folder} is not a folder. Write it with: veilbench fit {language} --out {folder}"
            )
        vars(self).update(
            language=language,
            min_confidence=checked_share("min_confidence", min_confidence),
            keep=_checked_terms("keep", keep),
            words=_checked_terms("words", words),
            folder=None if folder is None else Path(folder).resolve(),
        )

    @property
    def name(self) -> str:
        return self.language

    def restore_batch(self, texts: Sequence[str]) -> list[Restored]:
        if len(texts) < 2:  # With no text, no tables are read.
            return [self.engine()(text) for text in texts]
        engine = self.engine()
        with collector_paused():
            return list(map(engine, texts))

    def engine(self) -> Engine:
        """The function that restores one text. Its tables are read on first use."""
        with _loading:
            return _load(self)


def _checked_terms(name: str, terms: Iterable[str] | None) -> tuple[str, ...]:
    if isinstance(terms, str | bytes) or not isinstance(terms, Iterable | None):
        raise VeilbenchError(f"{name} must be a list of words. For one word, pass [{terms!r}].")
    listed = () if terms is None else terms
    return tuple(
        sorted({check_text(term, f"An entry of {name}").strip() for term in listed} - {""})
    )


@lru_cache(maxsize=64)
def _load(restorer: Restorer) -> Engine:
    options = Options(restorer.min_confidence, restorer.keep, restorer.words, restorer.folder)
    load_engine = resolve_name(f"{__package__}.{ENGINES[restorer.language].home}")
    try:
        engine: Engine = load_engine(restorer.language, options)
    except (OSError, ValueError, KeyError) as error:
        if options.folder is None or isinstance(error, VeilbenchError):
            raise
        raise VeilbenchError(
            f"{options.folder} does not hold a fitted {restorer.language!r} restorer ({error}). "
            f"Write one with: veilbench fit {restorer.language} --out DIR"
        ) from error
    if options.min_confidence or options.keep:
        engine = _restrained(engine, options)
    return _labelled(engine, restorer.language) if restorer.language in LANGUAGES else engine


def _labelled(engine: Engine, language: str) -> Engine:
    def restore(text: str) -> Restored:
        result = engine(text)
        result.language = language
        return result

    return restore


def _restrained(engine: Engine, options: Options) -> Engine:
    """`engine`, less the edits that `min_confidence` and `keep` forbid."""
    kept = KeptTerms(options.keep)

    def allowed(text: str, result: Restored) -> Restored:
        result = result.at_least(text, options.min_confidence)
        if options.keep and result.edits:
            return result.only(text, kept.spared_by(text, result.edits))
        return result

    def restore(text: str) -> Restored:
        whole = engine(text)
        result = allowed(text, whole)
        if result is whole or not result.edits:
            return result
        # Beside its restored neighbours, a word that was left may now be clear enough.
        rest = until_stable(lambda partly: allowed(partly, engine(partly)), result.text)
        return in_sequence(text, result, rest)

    return restore
