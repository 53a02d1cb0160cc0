from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.tiny_model import tiny_classifier
from veilbench.cli.main import parse_arguments
from veilbench.errors import VeilbenchError
from veilbench.eval.profiles import get_profile
from veilbench.models import classifier, fine_tuning
from veilbench.models.device import Device, best_device
from veilbench.models.fine_tuning import Examples, fine_tune, length_grouped_batches
from veilbench.models.training_settings import Training

_WORDS = ["clown", "day", "fool", "friend", "idiot", "good", "jerk", "nice"]
EXAMPLES = Examples([f"{'you ' * n}{word}" for n in range(4) for word in _WORDS], [1, 0] * 16)
SETTINGS = Training(epochs=12, learning_rate=1e-2, batch_size=8)
FP32 = Device("cpu", "fp32")


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return str(tiny_classifier(tmp_path_factory.mktemp("encoder"), None))


def train(encoder, settings=SETTINGS, **options):
    return fine_tune(encoder, EXAMPLES, settings, **{"seed": 1, "device": FP32} | options)


def scores(trained):
    return trained.score([*EXAMPLES.texts, "loser 42"]).probabilities


@pytest.mark.parametrize("precision", ["fp32", "bf16", "fp16"])
def test_it_learns_in_each_precision(encoder, precision):
    trained = train(encoder, device=Device("cpu", precision))
    assert list(scores(trained)[:-1] > 0.5) == EXAMPLES.labels


def test_bf16_only_rounds_the_scores(encoder):
    trained = train(encoder)
    exact, rounded = scores(trained), scores(replace(trained, device=Device("cpu", "bf16")))
    assert 0 < abs(rounded - exact).max() < 0.02 < exact.std()


def test_a_saved_model_reloads_with_its_labels_and_length_limit(encoder, tmp_path):
    trained = train(encoder, SETTINGS._replace(max_tokens=20))
    fine_tuning.save_classifier(trained, tmp_path)
    reloaded = classifier.load_classifier(tmp_path, device=FP32)
    assert (reloaded.toxic_labels, reloaded.max_tokens) == (("toxic",), 20)
    assert scores(reloaded) == pytest.approx(scores(trained), abs=1e-6)


def test_a_multi_label_model_gets_a_binary_head(tmp_path):
    folder = tiny_classifier(tmp_path, ("toxic", "insult", "threat"), multi_label=True)
    assert list(scores(train(str(folder)))[:-1] > 0.5) == EXAMPLES.labels


def test_the_seed_decides_the_run_and_the_global_state_is_untouched(encoder):
    state = torch.get_rng_state()
    first, again, other = (scores(train(encoder, seed=seed)) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert torch.equal(state, torch.get_rng_state())


def test_the_shortcuts_do_not_change_what_is_learnt(tmp_path, monkeypatch):
    folder = tiny_classifier(tmp_path, None)
    # Dropout draws one number for each value, so it differs where values are skipped.
    config = folder / "config.json"
    config.write_text(config.read_text().replace('prob": 0.1', 'prob": 0.0'))
    short = SETTINGS._replace(epochs=2, learning_rate=1e-3)
    quick = scores(train(str(folder), short))
    monkeypatch.setattr(fine_tuning, "only_embeddings_of", lambda *_: nullcontext())
    monkeypatch.setattr(classifier, "finish_first_token_only", lambda _: None)
    assert quick == pytest.approx(scores(train(str(folder), short)), abs=1e-4)


def test_a_killed_run_resumes_to_the_same_model(encoder, tmp_path, monkeypatch):
    whole = scores(train(encoder, validation=EXAMPLES))
    learn, steps = fine_tuning._Run._learn, []

    def killed_once(run, *batch):
        steps.append(run.step)
        if len(steps) == 11:
            raise KeyboardInterrupt
        learn(run, *batch)

    monkeypatch.setattr(fine_tuning, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(fine_tuning._Run, "_learn", killed_once)
    options = {"checkpoint": tmp_path / "checkpoint.pt", "validation": EXAMPLES}
    with pytest.raises(KeyboardInterrupt):
        train(encoder, **options)
    assert np.array_equal(scores(train(encoder, **options)), whole)
    assert steps == [*range(11), *range(10, 48)]


def test_a_run_resumes_in_fp16_after_starting_without_it(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(fine_tuning, "CHECKPOINT_SECONDS", 0)
    short, checkpoint = SETTINGS._replace(epochs=1), tmp_path / "checkpoint.pt"
    first = train(encoder, short, checkpoint=checkpoint)
    again = train(encoder, short, checkpoint=checkpoint, device=Device("cpu", "fp16"))
    assert scores(again) == pytest.approx(scores(first), abs=0.01)


def test_the_epoch_with_the_lowest_validation_loss_is_kept(encoder):
    contrary = Examples(EXAMPLES.texts, [1 - label for label in EXAMPLES.labels])
    early, last = (scores(train(encoder, validation=rows))[:-1] for rows in (contrary, None))
    assert np.abs(early - contrary.labels).mean() < np.abs(last - contrary.labels).mean() - 0.1


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.integers(1, 99), min_size=1, max_size=300), st.integers(1, 17))
def test_each_epoch_sees_each_row_once(lengths, size):
    batches = length_grouped_batches(lengths, Training(epochs=2, batch_size=size), seed=0)
    half = len(batches) // 2
    for epoch in (batches[:half], batches[half:]):
        assert sorted(row for batch in epoch for row in batch) == list(range(len(lengths)))
    assert max(map(len, batches)) <= size


def test_batches_need_little_padding():
    lengths = np.random.RandomState(0).randint(5, 60, 4000).tolist()
    batches = length_grouped_batches(lengths, Training(epochs=1), seed=0)
    assert sum(len(batch) * max(lengths[row] for row in batch) for batch in batches) < 1.03 * sum(
        lengths
    )


def test_a_loss_that_is_not_finite_stops_the_run_and_is_never_saved(encoder, tmp_path, monkeypatch):
    logits = classifier.Classifier.logits
    monkeypatch.setattr(classifier.Classifier, "logits", lambda *given: logits(*given) * np.inf)
    monkeypatch.setattr(fine_tuning, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(
        VeilbenchError, match=r"not finite by step 1, in fp16\. Train with --precision"
    ):
        train(encoder, device=Device("cpu", "fp16"), checkpoint=tmp_path / "checkpoint.pt")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("architecture", ["deberta", "deberta-v2"])
def test_deberta_runs_in_fp32(tmp_path, architecture):
    folder, half = tiny_classifier(tmp_path, architecture=architecture), Device("cpu", "bf16")
    trained = train(str(folder), SETTINGS._replace(epochs=1), device=half)
    for model in (trained, classifier.load_classifier(folder, device=half)):
        assert model.device.precision == "fp32"
        assert np.isfinite(scores(model)).all()


def test_the_precision_can_be_chosen(monkeypatch, fp32_cpu):
    monkeypatch.setenv("VEILBENCH_PRECISION", "")
    assert best_device() == FP32
    parse_arguments(["eval", "--precision", "fp16"])
    assert best_device() == Device("cpu", "fp16")


def test_apples_gpu_does_not_get_the_papers_profile(monkeypatch, fp32_cpu):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert get_profile(None).name == "cpu"


def test_running_out_of_memory_names_the_remedy(encoder, monkeypatch):
    trained = train(encoder, SETTINGS._replace(epochs=1))
    monkeypatch.setattr(classifier.Classifier, "logits", lambda *_: torch.empty(2**60))
    for work in (lambda: train(encoder), lambda: scores(trained)):
        with pytest.raises(VeilbenchError, match=r"ran out of memory\. Close other programs"):
            work()
