"""The restorers that give no confidences, as engines."""

from veilbench.restoration.engine import Engine, Options, Restored


def load_engine(language: str, options: Options) -> Engine:
    if language == "ko":
        from veilbench.restoration.korean.restorer import restore_korean as restore
    else:
        from veilbench.restoration.english.restorer import restore_english as restore
    return lambda text: Restored(*restore(text))
