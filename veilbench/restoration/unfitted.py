"""The restorers that give no confidences, as engines."""

from veilbench.restoration.engine import Engine, Options, Restored


def load_engine(language: str, options: Options) -> Engine:
    from veilbench.restoration.korean.restorer import restore_korean as restore

    return lambda text: Restored(*restore(text))
