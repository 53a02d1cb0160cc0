import numpy as np
import pytest
import torch

from tests.support.tiny_model import EXAMPLES, SETTINGS, scores, tiny_classifier
from veilbench.errors import VeilbenchError
from veilbench.models import fine_tuning
from veilbench.models.classifier import Classifier, load_classifier
from veilbench.models.device import Device
from veilbench.models.fine_tuning import fine_tune, save_classifier

pytestmark = pytest.mark.gpu

CPU = Device("cpu", "fp32")
# Unfinished, so that the scores still show how each step went.
BRIEFLY = SETTINGS._replace(epochs=3)


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return str(tiny_classifier(tmp_path_factory.mktemp("encoder"), None))


def train(encoder, settings=BRIEFLY, **options):
    return fine_tune(str(encoder), EXAMPLES, settings, seed=1, **options)


def test_it_learns_what_the_cpu_learns(tmp_path, device):
    # Each device has a generator of its own, so their dropout differs.
    folder = tiny_classifier(tmp_path, None, dropout=False)
    trained, expected = train(folder), scores(train(folder, device=CPU))
    assert trained.model.device.type == device.kind
    assert scores(trained) == pytest.approx(expected, abs=1e-3)
    assert abs(expected - scores(train(folder, BRIEFLY._replace(epochs=2)))).max() > 1e-2


def test_it_learns_in_each_precision_and_the_cpu_reads_the_weights(
    encoder, tmp_path, each_precision
):
    trained = train(encoder, SETTINGS._replace(epochs=20))
    assert trained.device == each_precision
    assert list(scores(trained)[:-1] > 0.5) == EXAMPLES.labels
    save_classifier(trained, tmp_path)
    exact = scores(load_classifier(tmp_path, device=CPU))
    rounding = abs(scores(trained) - exact).max()
    assert rounding < 1e-4 if each_precision.precision == "fp32" else 0 < rounding < 0.03


@pytest.mark.parametrize("precision", ["fp32", "fp16"])
def test_a_killed_run_resumes_to_the_same_model(
    encoder, tmp_path, monkeypatch, in_precision, precision
):
    device = in_precision(precision)
    whole = scores(train(encoder, validation=EXAMPLES))
    learn, steps = fine_tuning._Run._learn, []

    def killed_once(run, *batch):
        steps.append(run.step)
        if len(steps) == 6:
            raise KeyboardInterrupt
        learn(run, *batch)

    monkeypatch.setattr(fine_tuning, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(fine_tuning._Run, "_learn", killed_once)
    options = {"checkpoint": tmp_path / "checkpoint.pt", "validation": EXAMPLES}
    with pytest.raises(KeyboardInterrupt):
        train(encoder, **options)
    # A GPU adds in no fixed order. Other dropout would move the scores further than this.
    slack = 0 if device.kind == "cpu" else 1e-3
    assert abs(scores(train(encoder, **options)) - whole).max() <= slack
    assert steps == [*range(6), *range(5, 12)]


def test_a_checkpoint_from_the_cpu_resumes_here(encoder, tmp_path, monkeypatch, device):
    monkeypatch.setattr(fine_tuning, "CHECKPOINT_SECONDS", 0)
    options = {"checkpoint": tmp_path / "checkpoint.pt"}
    first = train(encoder, device=CPU, **options)
    again = train(encoder, device=device._replace(precision="fp16"), **options)
    assert scores(again) == pytest.approx(scores(first), abs=2e-3)


def test_the_generators_are_left_as_they_were(encoder, device):
    def states():
        return [torch.get_rng_state(), *torch.cuda.get_rng_state_all()]

    before = states()
    train(encoder)
    assert all(map(torch.equal, before, states()))


def test_a_loss_that_is_not_finite_stops_the_run_and_is_never_saved(
    encoder, tmp_path, monkeypatch, in_precision
):
    in_precision("fp16")
    logits = Classifier.logits
    monkeypatch.setattr(Classifier, "logits", lambda *given: logits(*given) * np.inf)
    monkeypatch.setattr(fine_tuning, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(VeilbenchError, match=r"not finite by step 1, in fp16\. Train with --prec"):
        train(encoder, checkpoint=tmp_path / "checkpoint.pt")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("architecture", ["deberta", "deberta-v2"])
def test_deberta_runs_in_fp32(tmp_path, architecture, in_precision):
    in_precision("bf16")
    folder = tiny_classifier(tmp_path, architecture=architecture)
    for model in (train(folder, BRIEFLY._replace(epochs=1)), load_classifier(folder)):
        assert model.device.precision == "fp32"
        assert np.isfinite(scores(model)).all()
