from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.tiny_model import EXAMPLES, SETTINGS, scores, tiny_classifier
from veilbench.cli.main import parse_arguments
from veilbench.eval.profiles import get_profile
from veilbench.models import classifier, fine_tuning
from veilbench.models.device import Device, best_device
from veilbench.models.fine_tuning import Examples, fine_tune, length_grouped_batches
from veilbench.models.training_settings import Training

FP32 = Device("cpu", "fp32")


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return str(tiny_classifier(tmp_path_factory.mktemp("encoder"), None))


def train(encoder, settings=SETTINGS, **options):
    return fine_tune(encoder, EXAMPLES, settings, **{"seed": 1, "device": FP32} | options)


def test_a_saved_model_reloads_with_its_labels_and_length_limit(encoder, tmp_path):
    trained = train(encoder, SETTINGS._replace(max_tokens=20))
    fine_tuning.save_classifier(trained, tmp_path)
    reloaded = classifier.load_classifier(tmp_path, device=FP32)
    assert (reloaded.toxic_labels, reloaded.max_tokens) == (("toxic",), 20)
    assert scores(reloaded) == pytest.approx(scores(trained), abs=1e-6)


def test_a_multi_label_model_gets_a_binary_head(tmp_path):
    folder = tiny_classifier(tmp_path, ("toxic", "insult", "threat"), multi_label=True)
    assert list(scores(train(str(folder)))[:-1] > 0.5) == EXAMPLES.labels


def test_the_seed_decides_the_run(encoder):
    first, again, other = (scores(train(encoder, seed=seed)) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_shortcuts_do_not_change_what_is_learnt(tmp_path, monkeypatch):
    # Dropout draws one number for each value, so it differs where values are skipped.
    folder = tiny_classifier(tmp_path, None, dropout=False)
    short = SETTINGS._replace(epochs=2, learning_rate=1e-3)
    quick = scores(train(str(folder), short))
    monkeypatch.setattr(fine_tuning, "only_embeddings_of", lambda *_: nullcontext())
    monkeypatch.setattr(classifier, "finish_first_token_only", lambda _: None)
    assert quick == pytest.approx(scores(train(str(folder), short)), abs=1e-4)


def test_a_checkpoint_holds_the_gpus_generator(encoder, tmp_path, monkeypatch):
    generator = torch.Generator().manual_seed(5)
    cuda = SimpleNamespace(get_rng_state=generator.get_state, set_rng_state=generator.set_state)
    run = fine_tuning._Run(train(encoder, SETTINGS._replace(epochs=1)), SETTINGS, 12, None)
    run.classifier = replace(run.classifier, device=Device("cuda", "fp32"))
    monkeypatch.setattr(torch, "get_device_module", {"cuda": cuda}.get)
    run._save(tmp_path / "checkpoint.pt")
    next_draw = torch.rand(4, generator=generator)
    run._resume(torch.load(tmp_path / "checkpoint.pt"))
    assert torch.equal(torch.rand(4, generator=generator), next_draw)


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


@pytest.mark.parametrize("command", ["eval", "audit rows.csv --model org/model"])
def test_the_precision_can_be_chosen(monkeypatch, fp32_cpu, command):
    monkeypatch.setenv("VEILBENCH_PRECISION", "")
    assert best_device() == FP32
    parse_arguments([*command.split(), "--precision", "fp16"])
    assert best_device() == Device("cpu", "fp16")


def test_apples_gpu_does_not_get_the_papers_profile(monkeypatch, fp32_cpu):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert get_profile(None).name == "cpu"
