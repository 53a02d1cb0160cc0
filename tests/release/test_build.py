import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from datasets import load_dataset
from filelock import FileLock

from veilbench import VeilbenchError, build
from veilbench.builders.corpus import Inputs
from veilbench.builders.oth_homoglyph import corpus as homoglyphs
from veilbench.builders.registry import CORPORA, get_corpus
from veilbench.release import staging
from veilbench.release.verify import verify
from veilbench.storage.manifest import read_manifest
from veilbench.storage.release import read_release
from veilbench.validation.failure import Failure


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.mark.parametrize("corpus", CORPORA)
def test_every_config_loads_and_streams(sample_release, corpus):
    folder = sample_release / corpus
    for config, splits in read_release(folder).tables.items():
        expected = {split: table.to_pylist() for split, table in splits.items()}
        for streaming in (False, True):
            dataset = load_dataset(str(folder), config, streaming=streaming)
            assert {split: list(rows) for split, rows in dataset.items()} == expected
        if "label" in dataset["test"].features:
            assert dataset["test"].features["label"].names == ["neutral", "toxic"]


def test_another_seed_has_its_own_version_and_loads_its_own_rows(sample_copy):
    folder = sample_copy / "kotox"
    before = load_dataset(str(folder), "hard", split="test").to_dict()
    build("kotox", sample_copy, sample=True, seed=7)
    after = load_dataset(str(folder), "hard", split="test").to_dict()
    manifest = read_manifest(folder)
    assert manifest.data_version == f"{get_corpus('kotox').version}+sample.seed7"
    assert after["id"] == before["id"]
    assert after["toxic_obfuscated"] != before["toxic_obfuscated"]
    assert {path.as_posix() for path in snapshot(folder)} == {*manifest.files, "manifest.json"}


def test_another_lock_has_its_own_version_and_travels_with_the_release(tmp_path):
    lock = json.loads(get_corpus("davidson_obf").own_lock(sample=True).read_bytes())
    (tmp_path / "mine.json").write_text(json.dumps(lock | {"toxic_words": []}))
    folder = build("davidson_obf", tmp_path, sample=True, lock=tmp_path / "mine.json")
    manifest = read_manifest(folder["davidson_obf"])
    assert manifest.data_version.endswith(f"+sample.lock{manifest.lock.sha256[:8]}")
    assert json.loads((folder["davidson_obf"] / manifest.lock.file).read_bytes())["toxic_ids"]


def test_rewriting_the_toolkits_lock_gives_another_version(tmp_path):
    corpus = get_corpus("davidson_obf")
    inputs = Inputs({}, seed=0, sample=False, lock=corpus.lock)
    assert corpus.data_version(inputs) == corpus.version
    (tmp_path / "lock.json").write_text("{}")
    rewritten = replace(corpus, lock=tmp_path / "lock.json")
    assert "+lock" in rewritten.data_version(replace(inputs, lock=rewritten.lock))


@pytest.mark.parametrize("seed", [-1, 2**70, True, np.int64(3)])
def test_an_odd_seed_verifies(tmp_path, monkeypatch, seed):
    monkeypatch.chdir(tmp_path)
    folder = build("oth_homoglyph", ".", sample=True, seed=seed)["oth_homoglyph"]
    assert read_manifest(folder).data_version.endswith(f"seed{int(seed)}")
    assert verify(folder).passed


@pytest.mark.parametrize("seed", [7.0, "0", None])
def test_a_seed_must_be_a_whole_number(tmp_path, seed):
    with pytest.raises(VeilbenchError, match="whole number"):
        build("oth_homoglyph", tmp_path, sample=True, seed=seed)


def test_bytes_do_not_depend_on_workers_or_hash_seed_and_torch_stays_out(sample_release, tmp_path):
    script = (
        "import sys, veilbench; veilbench.build(out=sys.argv[1], sample=True, workers=2); "
        "assert 'torch' not in sys.modules"
    )
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    subprocess.run([sys.executable, "-c", script, tmp_path], env=environment, check=True)
    assert snapshot(tmp_path) == snapshot(sample_release)


def test_a_failed_build_leaves_the_previous_output_whole(sample_copy, monkeypatch):
    before = snapshot(sample_copy)
    failing = replace(homoglyphs.CORPUS, checks=(lambda _: [Failure("planted", "a fault")],))
    monkeypatch.setattr(homoglyphs, "CORPUS", failing)
    with pytest.raises(VeilbenchError, match=r"was not written:\n  release: planted"):
        build("oth_homoglyph", sample_copy, sample=True, seed=7)
    assert snapshot(sample_copy) == before


def test_a_killed_build_leaves_the_previous_output_whole(sample_copy):
    folder = sample_copy / "oth_homoglyph"
    before = snapshot(sample_copy)
    script = (
        "import os, sys; from veilbench.release import build as module; "
        "module.require_valid = lambda *_: os.kill(os.getpid(), 9); "
        "module.build('oth_homoglyph', sys.argv[1], sample=True, seed=7)"
    )
    killed = subprocess.run([sys.executable, "-c", script, sample_copy])
    assert killed.returncode == -signal.SIGKILL
    assert read_release(folder).manifest.seed == 0
    build("oth_homoglyph", sample_copy, sample=True)
    assert snapshot(sample_copy) == before


def test_files_that_we_did_not_write_are_kept(sample_copy):
    notes = sample_copy / "oth_homoglyph/notes/todo.txt"
    notes.parent.mkdir()
    notes.write_text("mine")
    build("oth_homoglyph", sample_copy, sample=True, seed=7)
    assert notes.read_text() == "mine"


def test_a_folder_that_is_no_release_is_left_alone(tmp_path):
    (tmp_path / "kotox").mkdir()
    (tmp_path / "kotox/README.md").write_text("mine")
    with pytest.raises(VeilbenchError, match="left alone"):
        build("kotox", tmp_path, sample=True)
    assert snapshot(tmp_path) == {Path("kotox/README.md"): b"mine"}


@pytest.mark.parametrize("out", ["", "kotox", "kotox/below"])
def test_a_file_in_the_way_is_named(tmp_path, out):
    (tmp_path / "kotox").write_text("mine")
    with pytest.raises(VeilbenchError, match="kotox is a file"):
        build("kotox", tmp_path / out, sample=True)


def test_a_read_only_release_is_left_alone(sample_copy, monkeypatch):
    # Permission bits would not stop a test that runs as root.
    monkeypatch.setattr(os, "access", lambda path, _: Path(path).name != "kotox")
    with pytest.raises(VeilbenchError, match="kotox is read-only"):
        build("kotox", sample_copy, sample=True)


def test_a_second_build_says_that_it_waits(tmp_path, monkeypatch):
    other = FileLock(tmp_path / ".oth_homoglyph.lock")
    other.acquire()
    monkeypatch.setattr(staging.logger, "warning", lambda *_: other.release())
    build("oth_homoglyph", tmp_path, sample=True)
    assert not other.is_locked


def test_workers_end_with_a_killed_build():
    script = (
        "import os; from functools import partial; from veilbench.builders.corpus import Inputs; "
        "Inputs({}, 0, True, None, 2).map(partial(os.kill, os.getpid()), [0, 9])"
    )
    # The pipe closes only when the last worker has gone.
    killed = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert killed.returncode == -signal.SIGKILL


def test_missing_sources_never_fall_back_to_the_samples(tmp_path):
    with pytest.raises(VeilbenchError, match="mirror has no"):
        build(out=tmp_path / "out", sources=tmp_path)
    assert not (tmp_path / "out").exists()
