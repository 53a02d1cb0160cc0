import huggingface_hub
import pytest
import torch
import transformers

from tests.support.tiny_model import plain_logits, tiny_classifier
from veilbench.errors import VeilbenchError
from veilbench.hub_http import httpx
from veilbench.models.classifier import load_classifier
from veilbench.models.device import Device, best_device
from veilbench.models.revision import ModelUnavailable, model_revision

FP32 = Device("cpu", "fp32")
TEXTS = ["you clown", "", "what a nice day it is, my friend", "YOU CLOWN", "j3rk 👩‍🚒"]


def test_a_multi_label_head_is_read_by_sigmoid(tmp_path):
    folder = tiny_classifier(tmp_path, ("insult", "toxic", "threat"), multi_label=True)
    scores = load_classifier(folder, device=FP32).score(TEXTS)
    assert scores.probabilities == pytest.approx(
        plain_logits(folder, TEXTS).sigmoid()[:, 1], abs=1e-5
    )


def test_several_toxic_classes_are_summed(tmp_path):
    folder = tiny_classifier(tmp_path, ("hate", "offensive", "neither"))
    scores = load_classifier(folder, device=FP32).score(TEXTS)
    assert 1 - scores.probabilities == pytest.approx(
        plain_logits(folder, TEXTS).softmax(1)[:, 2], abs=1e-5
    )


@pytest.mark.parametrize("architecture", ["bert", "roberta"])
def test_long_texts_are_truncated_and_counted(tmp_path, architecture):
    folder = tiny_classifier(tmp_path, architecture=architecture, max_tokens=512)
    classifier = load_classifier(folder, device=FP32)
    fits = "fool " * (classifier.max_tokens - 2)
    scores = classifier.score(["fool " * 600, fits, "fool " * 600, fits + "day"])
    assert scores.truncated == 3
    assert len(set(scores.probabilities)) == 1


def test_each_distinct_text_runs_once(tmp_path):
    classifier = load_classifier(tiny_classifier(tmp_path))
    sizes = []
    classifier.model.register_forward_hook(lambda _, __, out: sizes.append(len(out.logits)))
    assert len(classifier.score(TEXTS * 50).probabilities) == 250
    assert sum(sizes) == 4
    assert len(classifier.score([]).probabilities) == 0


def test_a_model_without_a_trained_head_is_refused(tmp_path):
    with pytest.raises(VeilbenchError, match="no trained classification head"):
        load_classifier(tiny_classifier(tmp_path, None))


@pytest.mark.parametrize("lost", ["config.json", "model.safetensors", "tokenizer*"])
def test_an_incomplete_folder_is_refused(tmp_path, lost):
    for path in tiny_classifier(tmp_path).glob(lost):
        path.unlink()
    with pytest.raises(ModelUnavailable, match="save_pretrained"):
        load_classifier(tmp_path)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(ModelUnavailable, match="no such folder"):
        load_classifier(tmp_path / "absent")


def test_a_proxy_that_refuses_is_no_traceback(monkeypatch):
    def refuse(*_):
        raise httpx.ProxyError("403 Forbidden")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(ModelUnavailable, match="did not serve it"):
        model_revision("org/model")


def test_nan_is_not_taken_for_neutral(tmp_path):
    classifier = load_classifier(tiny_classifier(tmp_path))
    classifier.model.classifier.bias.data.fill_(float("nan"))
    with pytest.raises(VeilbenchError, match="answers NaN"):
        classifier.score(TEXTS)


def test_a_model_that_would_read_the_padding_is_refused(tmp_path):
    config = transformers.XLNetConfig(vocab_size=200, d_model=16, n_layer=1, n_head=2, d_inner=32)
    transformers.XLNetForSequenceClassification(config).save_pretrained(tiny_classifier(tmp_path))
    with pytest.raises(VeilbenchError, match="last position"):
        load_classifier(tmp_path, toxic_label="LABEL_1")


def test_a_folders_revision_follows_its_content_alone(tmp_path):
    first, same = tiny_classifier(tmp_path / "a"), tiny_classifier(tmp_path / "b")
    other = tiny_classifier(tmp_path / "c", ("toxic", "neutral"))
    assert model_revision(str(first)) == model_revision(str(same)) != model_revision(str(other))


@pytest.mark.parametrize(
    ("cuda", "cuda_bf16", "mps", "features", "expected"),
    [
        (True, True, False, {}, ("cuda", "bf16")),
        (True, False, False, {}, ("cuda", "fp16")),
        (False, False, True, {}, ("mps", "fp32")),
        (False, False, False, {"avx512_bf16": True}, ("cpu", "bf16")),
        (False, False, False, {"avx2": True, "avx512_bf16": False}, ("cpu", "fp32")),
    ],
)
def test_device_and_precision(monkeypatch, cuda, cuda_bf16, mps, features, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: cuda_bf16)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    assert best_device() == expected


def test_torch_reports_the_processor_features_that_we_ask_about():
    features = torch.cpu.get_capabilities()
    assert features["architecture"] != "x86_64" or {"avx512_bf16", "amx_bf16"} <= set(features)
