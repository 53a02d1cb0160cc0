"""Which cells there are, and what each is compared with."""

import re
from collections.abc import Iterator
from functools import partial

from benchmarks import corpora, models, trainers
from benchmarks.bench import Bench, Cell, cell_name
from benchmarks.inputs import Input
from benchmarks.meter import Reading, apart, time_python
from benchmarks.texts import RESTORE, time_texts

INTERFACES = ("single", "batch", "Dataset.map", "CLI")
_USUAL = 5000
_MILLION = 1_000_000
_ENGLISH_PEERS = ("nlpaug OcrAug", "nlpaug KeyboardAug", "nlpaug RandomCharAug", "textnoisr")
# One work of each sort is also timed on every size: its input, and its peers there.
_SWEPT = {
    "en/mixed": ("tweets", ("textnoisr",)),
    "ko/hard": ("comments", ()),
    f"{RESTORE}en": ("disguised tweets", ("symspellpy",)),
    f"{RESTORE}homoglyph": ("homoglyph tweets", ("Unidecode",)),
    f"{RESTORE}ko": ("disguised comments", ()),
}


def chosen_cells(pattern: str) -> list[Cell]:
    """The cells whose names match, with those that they are compared against."""
    cells = {cell.name: cell for cell in (*_text_cells(), *_other_cells())}
    wanted = {name for name in cells if re.search(pattern, name)}
    wanted.update(*(cells[name].against for name in wanted))
    return [cell for name, cell in cells.items() if name in wanted]


def _recipe_names() -> list[str]:
    from veilbench.obfuscation.recipes import RECIPES

    return list(RECIPES)


def _text_cell(work: str, interface: str, source: Input, against: tuple[str, ...] = ()) -> Cell:
    measure = partial(time_texts, work, interface, source)
    preload = ("datasets",) if interface == "Dataset.map" else ()
    return Cell(work, interface, str(source), measure, against, preload)


def _race(
    work: str, source: Input, peers: tuple[str, ...], interfaces: tuple[str, ...] = INTERFACES
) -> Iterator[Cell]:
    rivals = [_text_cell(peer, "single", source) for peer in peers]
    yield from rivals
    for interface in interfaces:
        # A command also starts up, reads and writes, which a peer's function does not.
        against = () if interface == "CLI" else tuple(rival.name for rival in rivals)
        yield _text_cell(work, interface, source, against)


def _text_cells() -> Iterator[Cell]:
    yield _text_cell("textnoisr substitute-only", "single", Input("tweets", _USUAL))
    for recipe in apart(_recipe_names):
        if recipe.startswith("en/"):
            yield from _race(recipe, Input("tweets", _USUAL), _ENGLISH_PEERS)
        elif recipe.startswith("ko/"):
            yield from _race(recipe, Input("comments", 1000), ())
    yield from _race("en/mixed", Input("raw tweets", _USUAL), _SWEPT["en/mixed"][1], ("batch",))
    for work, (kind, peers) in _SWEPT.items():
        large = Input(kind, _MILLION)
        yield from _race(work, Input(kind, 1), peers, ("single", "CLI"))
        yield from _race(work, Input(kind, 1000), peers)
        yield from _race(work, Input(kind, 1000, long=True), peers, ("batch",))
        yield from _race(work, large, peers, ("batch", "Dataset.map"))
        # On a large file, the question is what the command adds to the batch call.
        yield _text_cell(work, "CLI", large, (cell_name(work, "batch", str(large)),))
        yield _text_cell(work, "CLI x2", large, (cell_name(work, "CLI", str(large)),))


def _start(arguments: tuple[str, ...], bench: Bench) -> Reading:
    return min((time_python(*arguments) for _ in range(3)), key=lambda each: each.clock_seconds)


def _model_cell(work: str, model: str, job: models.Job, against: tuple[str, ...] = ()) -> Cell:
    measure = partial(models.time_model, job, model)
    return Cell(work, "Python", model, measure, against, models.PRELOAD)


def _other_cells() -> Iterator[Cell]:
    nlpaug = tuple(
        cell_name(peer, "single", str(Input("tweets", _USUAL))) for peer in _ENGLISH_PEERS[:3]
    )
    yield Cell("ko/hard pairs", "builder", "kotox train", corpora.time_pairs, nlpaug)
    yield Cell("start-up", "CLI", "--help", partial(_start, ("-m", "veilbench", "--help")))
    yield Cell("start-up", "Python", "import", partial(_start, ("-c", "import veilbench")))
    yield Cell("build", "CLI", "all corpora", corpora.time_build)
    for command in ("validate", "verify"):
        yield Cell(command, "CLI", corpora.CORPUS, partial(corpora.time_check, command))
    yield Cell("publish", "CLI", corpora.CORPUS, corpora.time_publish)
    for work, model, ours, peer, stock in (
        ("train", trainers.TRAINED, trainers.our_training, "Trainer", trainers.stock_training),
        ("score", models.SCORING, models.our_scoring, "pipeline", models.stock_scoring),
    ):
        rival = _model_cell(f"transformers {peer}", model, stock)
        yield rival
        yield _model_cell(work, model, ours, (rival.name,))
    # Not the Trainer's default, but it shows how much of our lead is the precision.
    in_bf16 = partial(trainers.stock_training, bf16=True)
    yield _model_cell("transformers Trainer in bf16", trainers.TRAINED, in_bf16)
