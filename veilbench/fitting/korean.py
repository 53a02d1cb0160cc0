"""Refits the statistics of the `ko` restorer. The same sources always give the same files."""

from pathlib import Path

from tqdm import tqdm

from veilbench.errors import require_extra
from veilbench.fitting.korean_data import Example, TrainingText, read_training_text
from veilbench.fitting.korean_generator import generated_examples, generator_phrases
from veilbench.fitting.korean_language_model import fit_language_model
from veilbench.fitting.korean_phrases import count_phrases, phrase_tables
from veilbench.fitting.korean_sounds import fit_junctions, fit_vowels
from veilbench.restoration.korean.statistics import FOLDER, Channel, Statistics, save_statistics

# KOTOX is small, but it is conversation, and more carefully spelled than the comments.
_KOTOX_WEIGHT = 0.35


def fit_korean(sources: Path | None = None, out: Path | None = None) -> Path:
    """Write the statistics into the folder `out`, or over the ones that ship, and return it."""
    require_extra("eval", "Fitting the Korean restorer", "sklearn")
    folder = out or FOLDER
    save_statistics(fit_statistics(read_training_text(sources)), folder)
    return folder


def fit_statistics(training: TrainingText) -> Statistics:
    from veilbench.fitting.korean_detector import fit_detector

    sentences, comments = training.sentences, training.comments
    clean = sentences + comments
    with tqdm(desc="Fitting ko", total=3, unit="part", disable=None) as progress:
        trie = fit_language_model([sentences, clean], [_KOTOX_WEIGHT, 1 - _KOTOX_WEIGHT])
        progress.update()
        generated = generated_examples(sentences * 3 + comments[::3])
        channel = Channel(
            fit_junctions([training.authors, generated], clean),
            fit_vowels([training.authors, generated], clean),
            *phrase_tables([count_phrases(training.authors), generator_phrases(clean)]),
        )
        progress.update()
        undisguised = [Example(line, line, frozenset()) for line in sentences + comments[1::2]]
        detector = fit_detector(training.authors + generated + undisguised)
        progress.update()
    return Statistics(trie, channel, detector, training.digest())
