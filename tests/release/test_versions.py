"""A data version stands for one set of rows."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import veilbench
from tests.support.publishing import change_manifest
from veilbench import VeilbenchError, build
from veilbench.builders.corpus import Inputs
from veilbench.builders.oth_homoglyph import corpus as homoglyphs
from veilbench.builders.registry import CORPORA, get_corpus
from veilbench.cli.main import main
from veilbench.release.pinning import pin
from veilbench.release.validate import validate
from veilbench.release.verify import verify
from veilbench.storage.manifest import read_manifest

NAME = "oth_homoglyph"
CORPUS = homoglyphs.CORPUS


def reversed_rows(inputs):
    tables = CORPUS.generate(inputs)
    return {
        config: {name: rows.take(list(range(len(rows)))[::-1]) for name, rows in splits.items()}
        for config, splits in tables.items()
    }


@pytest.fixture
def changed_code(monkeypatch):
    monkeypatch.setattr(homoglyphs, "CORPUS", replace(CORPUS, generate=reversed_rows, checks=()))


@pytest.mark.parametrize("corpus", CORPORA)
@pytest.mark.parametrize("release", ["sample_release", "real_release"])
def test_rows_are_the_pinned_ones(corpus, release, request):
    """If this fails, raise the corpus's version and run `python -m veilbench.release.pinning`."""
    manifest = read_manifest(request.getfixturevalue(release) / corpus)
    assert manifest.content_hashes() == get_corpus(corpus).pinned_hashes()[manifest.data_version]


def test_a_changed_rate_gives_a_local_version_and_a_card_that_quotes_it(tmp_path, capsys):
    package = shutil.copytree(
        Path(veilbench.__file__).parent,
        tmp_path / "veilbench",
        ignore=shutil.ignore_patterns("predictions"),
    )
    (source,) = (p for p in package.rglob("*.py") if b"\nSUBSTITUTION_RATE = " in p.read_bytes())
    source.write_bytes(source.read_bytes().replace(b"ON_RATE = 0.6", b"ON_RATE = 0.35"))
    command = [sys.executable, "-m", "veilbench", "build", "davidson_obf", "--sample"]
    built = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    folder = tmp_path / "out/sample/davidson_obf"
    version = read_manifest(folder).data_version
    assert re.fullmatch(r"[\d.]+\+sample\.local[0-9a-f]{8}", version)
    assert version in built.stdout
    assert "does not make the pinned rows" in built.stderr
    assert "with chance 0.35" in (folder / "README.md").read_text("utf-8")
    assert main(["verify", str(folder)]) == 1
    assert "checkout that it came from" in capsys.readouterr().out


@pytest.mark.parametrize(("seed", "marks"), [(0, "sample"), (7, "sample.seed7")])
def test_changed_code_is_noticed_under_any_seed(changed_code, tmp_path, seed, marks):
    folder = build(NAME, tmp_path, sample=True, seed=seed)[NAME]
    assert read_manifest(folder).data_version.startswith(f"{CORPUS.version}+{marks}.local")
    assert verify(folder).passed


def test_other_rows_cannot_pass_for_a_pinned_version(
    changed_code, sample_release, tmp_path, capsys
):
    folder = build(NAME, tmp_path, sample=True)[NAME]
    change_manifest(folder, data_version=f"{CORPUS.version}+sample")
    assert [failure.check for failure in validate(folder)] == ["pinned rows"]
    assert not verify(folder).passed
    main(["diff", str(sample_release / NAME), str(folder)])
    assert "both have the same data version" in capsys.readouterr().out


def test_a_pinned_version_is_not_pinned_again(tmp_path):
    pins = Path(shutil.copy(CORPUS.pins, tmp_path))
    from_samples = replace(
        CORPUS,
        pins=pins,
        sources=(),
        generate=lambda _: CORPUS.generate(CORPUS.inputs(sample=True)),
    )
    with pytest.raises(VeilbenchError, match="Raise the corpus's version"):
        pin(from_samples)
    pin(replace(from_samples, version="9.0.0"))
    pinned = json.loads(pins.read_bytes())
    assert pinned.items() > CORPUS.pinned_hashes().items()
    assert pinned["9.0.0+sample"] == pinned[f"{CORPUS.version}+sample"]


@pytest.mark.parametrize(
    "saved",
    [lambda lock: lock.replace(b"\n", b"\r\n"), lambda lock: json.dumps(json.loads(lock)).encode()],
    ids=["crlf", "one line"],
)
def test_a_lock_is_known_by_what_it_says(tmp_path, saved):
    corpus = get_corpus("davidson_obf")
    (tmp_path / "lock.json").write_bytes(saved(corpus.lock.read_bytes()))
    inputs = Inputs({}, seed=0, sample=False, lock=tmp_path / "lock.json")
    assert corpus.data_version(inputs) == corpus.version


def test_a_carried_lock_verifies_after_a_checkout_changed_its_line_ends(tmp_path):
    lock = json.loads(get_corpus("davidson_obf").own_lock(sample=True).read_bytes())
    (tmp_path / "mine.json").write_text(json.dumps(lock | {"toxic_words": []}))
    built = build("davidson_obf", tmp_path, sample=True, lock=tmp_path / "mine.json")
    carried = built["davidson_obf"] / "lock.json"
    carried.write_bytes(carried.read_bytes().replace(b"\n", b"\r\n"))
    assert verify(carried.parent).passed
    carried.write_text(json.dumps(lock))
    assert not verify(carried.parent).passed
