import shutil
from types import SimpleNamespace

import pytest

from tests.support.tiny_model import tiny_classifier
from veilbench.eval import forecast
from veilbench.eval.systems import weights
from veilbench.models import fine_tuning
from veilbench.models.training_settings import Training


@pytest.fixture
def printed(run_eval, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(weights, "_cache", lambda: tmp_path / "weights")

    def run(*arguments):
        assert run_eval(*arguments, "--profile", "cpu") == 0
        return capsys.readouterr().err

    return run


def test_it_lists_what_is_then_trained_and_nothing_that_is_cached(printed, tmp_path):
    model = "--model", tiny_classifier(tmp_path / "tiny", None)
    first = printed("davidson-7", "davidson-8", *model, "--trained-on", "clean")
    assert "tiny, 1 run of 1 epoch, on clean (" in first
    assert first.index("Training will take") < first.index("davidson-7:")
    assert first.count("training on") == 1

    # The predictions are enough without the weights, and the weights without the predictions.
    shutil.rmtree(tmp_path / "weights")
    second = printed("davidson-8", *model)
    assert "tiny, 1 run of 1 epoch, on mixed (" in second
    assert second.count("training on") == 1
    shutil.rmtree(tmp_path / "out")
    assert "To train" not in printed("davidson-8", *model, "--trained-on", "mixed")


def test_every_fold_and_seed_is_counted(printed, tmp_path):
    model = "--model", tiny_classifier(tmp_path / "tiny", None)
    one_row = "--trained-on", "Original", "--seed", 1, "--seed", 2
    said = printed("homoglyph-4", *model, *one_row)
    assert "tiny, 10 runs of 1 epoch" in said
    assert said.count("training on") == 10


def test_the_estimate_follows_the_measured_steps(tmp_path, monkeypatch):
    """On a clock that moves only in a step, by a second for each token of a row."""
    clock = SimpleNamespace(now=0)

    def step(_, rows, __):
        clock.now += len(rows[0])

    monkeypatch.setattr(fine_tuning._Run, "_learn", step)
    monkeypatch.setattr(fine_tuning, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    runs = [(["you"] * 32, 0), (["you " * 3] * 17, 48), (["you " * 8] * 16, 0)]
    folder = str(tiny_classifier(tmp_path, None))
    seconds = fine_tuning.seconds_to_fine_tune(folder, "", Training(epochs=2), runs)
    assert seconds == pytest.approx(2 * (2 * 3 + (2 + 1) * 5 + 10))


def test_a_model_that_cannot_be_timed_is_reported_and_the_run_goes_on(run_eval, tmp_path, capsys):
    folder = tiny_classifier(tmp_path / "tiny", None)
    (folder / "model.safetensors").unlink()
    assert run_eval("davidson-7", "--profile", "cpu", "--model", folder) == 1
    said = capsys.readouterr()
    assert "not timed. Cannot load the model" in said.err
    assert "davidson-7:" in said.out


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(5, "under a minute"), (610, "about 10 min"), (9000, "about 2.5 h"), (3e5, "about 3.5 days")],
)
def test_durations(seconds, words):
    assert forecast.duration(seconds) == words
