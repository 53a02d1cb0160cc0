"""Refits the statistics of the `ko` restorer. The same sources always give the same files."""

from pathlib import Path

from veilbench.errors import require_extra
from veilbench.fitting.korean_data import Example, TrainingText, read_training_text
from veilbench.fitting.korean_detector import fit_detector
from veilbench.fitting.korean_language_model import fit_language_model
from veilbench.fitting.korean_phrases import count_phrases, phrase_tables
from veilbench.fitting.korean_sounds import fit_junctions, fit_vowels
from veilbench.restoration.korean.statistics import FOLDER, Channel, Statistics, save_statistics


def fit_korean(sources: Path | None = None, out: Path | None = None) -> None:
    """Write the statistics into the folder `out`, or over the ones that ship."""
    require_extra("eval", "Fitting the Korean restorer", "sklearn")
    save_statistics(fit_statistics(read_training_text(sources)), out or FOLDER)


def fit_statistics(training: TrainingText) -> Statistics:
    sentences = training.sentences
    clean = sentences + training.comments[:12000]
    disguised = [training.authors]
    return Statistics(
        fit_language_model([sentences, sentences + training.comments], [0.35, 0.65]),
        Channel(
            fit_junctions(disguised, clean),
            fit_vowels(disguised, clean),
            *phrase_tables(map(count_phrases, disguised)),
        ),
        fit_detector(training.authors + [Example(line, line, frozenset()) for line in clean]),
        training.digest(),
    )
