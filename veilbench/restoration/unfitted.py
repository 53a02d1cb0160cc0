"""The restorers that give no confidences, as engines."""

from pkgutil import resolve_name

from veilbench.restoration.engine import Engine, Options, Restored

_HOMES = {
    "en": "english.restorer:restore_english",
    "ko": "korean.restorer:restore_korean",
    "homoglyph": "homoglyph.restorer:restore_homoglyphs",
}


def load_engine(language: str, options: Options) -> Engine:
    restore = resolve_name(f"{__package__}.{_HOMES[language]}")
    return lambda text: Restored(*restore(text))
