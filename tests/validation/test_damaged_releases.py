"""Each check, failed by a release that was damaged in the way that it guards against."""

import json
import shutil
from collections import Counter
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from veilbench.builders.oth_homoglyph import corpus as homoglyphs
from veilbench.builders.registry import CORPORA, get_corpus
from veilbench.cli.main import main
from veilbench.release.validate import validate
from veilbench.storage.manifest import read_manifest
from veilbench.storage.release import Release, read_release
from veilbench.validation.checks import frequencies_match


def rewrite(folder, config, split, change):
    path = folder / read_manifest(folder).configs[config][split].file
    pq.write_table(change(pq.read_table(path)), path)


def with_rows(table, change):
    rows = table.to_pylist()
    change(rows)
    return pa.Table.from_pylist(rows, table.schema)


def edit_manifest(folder, change):
    fields = json.loads((folder / "manifest.json").read_bytes())
    change(fields)
    (folder / "manifest.json").write_text(json.dumps(fields))


def failed(folder):
    return {(f.check, f.config, f.split, f.row_id) for f in validate(folder)}


def first_edit(row, column="edits", **fields):
    return {column: [row[column][0] | fields, *row[column][1:]]}


def overwrite(row, start, text):
    edit = {"start": start, "end": start + 1, "text": text, "rules": ["masking"]}
    original = row["original"]
    return {"edits": [edit], "text": original[:start] + text + original[start + 1 :]}


# The change to the last test row gets that row and the first row of the config's first split.
ROW_DAMAGE = [
    ("davidson_obf", "mixed", "edits replay", lambda row, _: {"text": row["text"] + "!"}),
    ("davidson_obf", "mixed", "edits replay", lambda row, _: {"edits": row["edits"] * 2}),
    ("davidson_obf", "mixed", "spreadsheet formula", lambda row, _: overwrite(row, 0, "=")),
    ("davidson_obf", "mixed", "schema", lambda *_: {"label": 2}),
    ("davidson_obf", "mixed", "schema", lambda *_: {"policy": "lenient"}),
    ("davidson_obf", "mixed", "schema", lambda *_: {"intensity": -1}),
    ("davidson_obf", "mixed", "schema", lambda *_: {"text": ""}),
    ("davidson_obf", "mixed", "missing value", lambda *_: {"text": None}),
    ("davidson_obf", "mixed", "unique ids", lambda _, first: {"id": first["id"]}),
    ("davidson_obf", "spacing", "rows aligned", lambda row, _: {"label": 1 - row["label"]}),
    (
        "davidson_obf",
        "clean",
        "no text shared between splits",
        lambda _, first: {"original": first["original"]},
    ),
    ("davidson_obf", "mixed", "intensity", lambda row, _: {"intensity": row["intensity"] + 1}),
    ("davidson_obf", "masking", "technique", lambda row, _: first_edit(row, rules=["spacing"])),
    (
        "davidson_obf",
        "masking",
        "technique",
        lambda row, _: first_edit(row, rules=["masking", "spacing"]),
    ),
    ("davidson_obf", "mixed", "missing value", lambda row, _: first_edit(row, rules=None)),
    ("davidson_obf", "mixed", "missing value", lambda *_: {"targets": [None]}),
    ("oth_homoglyph", "augmented", "missing value", lambda *_: {"edits": [None]}),
    ("oth_homoglyph", "augmented", "missing value", lambda row, _: first_edit(row, start=None)),
    ("kotox", "hard", "missing value", lambda *_: {"rules": [1, 2, 3, None]}),
    ("kotox", "hard", "missing value", lambda r, _: first_edit(r, "toxic_edits", rules=[None])),
    ("davidson_obf", "masking", "targets", lambda row, _: overwrite(row, 1, "*")),
    ("davidson_obf", "realistic", "realistic extends mixed", lambda *_: {"edits": []}),
    ("kotox", "hard", "edits replay", lambda *_: {"toxic_obfuscated": "바보"}),
    ("kotox", "hard", "rule count", lambda row, _: {"rules": row["rules"][:3]}),
    ("kotox", "easy", "rule count", lambda *_: {"rules": [3, 3]}),
    ("kotox", "paper", "rule count", lambda *_: {"rules": [1, 2, 3, 18]}),
    ("kotox", "normal", "rules applied", lambda *_: {"neutral_edits": []}),
    ("kotox", "normal", "rows aligned", lambda *_: {"toxic": "바보"}),
    ("kotox", "total", "rows aligned", lambda *_: {"rules": [1]}),
    ("kotox", "paper", "rows aligned", lambda *_: {"neutral": "바보"}),
    ("kotox", "classification_paper", "rows aligned", lambda *_: {"label": 0}),
    ("kotox", "per_rule", "rows aligned", lambda *_: {"pair_id": "train-0000"}),
    ("kotox", "easy", "no text shared between splits", lambda _, first: {"toxic": first["toxic"]}),
    ("oth_homoglyph", "augmented", "masked", lambda row, _: {"masked": row["text"]}),
    ("oth_homoglyph", "augmented", "changed", lambda row, _: {"text": row["original"]}),
    (
        "oth_homoglyph",
        "augmented",
        "no text shared between splits",
        lambda _, first: {"original": first["original"]},
    ),
    ("oth_homoglyph", "unseen_words", "unseen words", lambda *_: {"edits": []}),
]


@pytest.mark.parametrize(("corpus", "config", "check", "change"), ROW_DAMAGE)
def test_a_damaged_row_is_named(sample_release, tmp_path, corpus, config, check, change):
    folder = shutil.copytree(sample_release / corpus, tmp_path / corpus)
    splits = read_release(folder).tables[config]
    first, last = next(iter(splits.values())).to_pylist()[0], splits["test"].to_pylist()[-1]
    last |= change(last, first)
    rewrite(folder, config, "test", lambda t: with_rows(t, lambda rows: rows[-1].update(last)))
    found = failed(folder)
    assert (check, config, "test", last["id"]) in found
    assert ("content hash", config, "test", None) in found


@pytest.mark.parametrize(
    ("change", "checks"),
    [
        (lambda table: table.slice(1), {"row count", "class balance", "rows aligned"}),
        (lambda table: table.slice(0, 0), {"row count"}),
        (lambda table: table.drop_columns("edits"), {"columns"}),
        (lambda table: table.set_column(0, "id", table["id"].cast(pa.string())), {"columns"}),
        (lambda table: table.append_column("id", table["id"]), {"columns", "content hash"}),
        (lambda table: pa.concat_tables([table, table]), {"schema"}),
    ],
)
def test_a_damaged_split_is_named(sample_copy, change, checks):
    folder = sample_copy / "davidson_obf"
    rewrite(folder, "mixed", "test", change)
    assert checks <= {check for check, *place, _ in failed(folder) if place == ["mixed", "test"]}


def test_every_failure_is_printed_and_the_exit_code_says_so(sample_copy, capsys):
    folder = sample_copy / "oth_homoglyph"
    assert main(["validate", str(folder)]) == 0
    splits = read_manifest(folder).configs["augmented"]
    (folder / splits["prompt"].file).unlink()
    (folder / splits["tuning"].file).write_bytes(b"PAR1")
    edit_manifest(folder, lambda fields: fields["configs"].pop("unseen_words"))
    assert main(["validate", str(folder)]) == 1
    printed = capsys.readouterr().out
    for line in ("release: files", "augmented/tuning: readable", "unseen_words/test: configs and"):
        assert line in printed


@pytest.mark.parametrize("damage", [("num_examples: 10", "num_examples: 11"), ("toxic", "mean")])
def test_the_card_must_describe_the_files(sample_copy, damage):
    card = sample_copy / "oth_homoglyph/README.md"
    card.write_text(card.read_text("utf-8").replace(*damage), "utf-8")
    assert failed(card.parent) == {("card", None, None, None)}


def test_the_manifest_must_list_the_card_and_name_the_lock(sample_copy):
    folder = sample_copy / "davidson_obf"
    (folder / "lock.json").write_text("{}")
    edit_manifest(folder, lambda fields: fields["lock"].update(file="lock.json"))
    edit_manifest(folder, lambda fields: fields["files"].remove("README.md"))
    assert {failure.detail for failure in validate(folder)} == {
        "lock.json is not the lock that the manifest names",
        "the manifest does not list lock.json",
        "the manifest does not list README.md",
    }


def test_an_older_version_is_held_to_its_own_manifest(sample_copy, monkeypatch, capsys):
    folder = sample_copy / "oth_homoglyph"
    kept = homoglyphs.CORPUS.configs[0]
    later = (replace(kept, columns=kept.columns[:-1]),)
    monkeypatch.setattr(homoglyphs, "CORPUS", replace(homoglyphs.CORPUS, configs=later))
    assert {"columns", "configs and splits"} <= {check for check, *_ in failed(folder)}
    monkeypatch.setattr(homoglyphs, "CORPUS", replace(homoglyphs.CORPUS, version="9.0.0"))
    assert main(["validate", str(folder)]) == 0
    assert "only its files, hashes and card" in capsys.readouterr().out
    rewrite(folder, "augmented", "test", lambda table: table.sort_by("text"))
    assert failed(folder) == {("content hash", "augmented", "test", None)}


@pytest.mark.parametrize("corpus", CORPORA)
def test_a_sample_cannot_pass_as_the_real_corpus(sample_copy, corpus):
    edit_manifest(sample_copy / corpus, lambda fields: fields.update(sample=False))
    assert "split size" in {check for check, *_ in failed(sample_copy / corpus)}


@pytest.mark.parametrize(
    ("corpus", "config", "check", "change"),
    [
        ("davidson_obf", "mixed", "policy frequencies", lambda _: {"policy": "uniform"}),
        (
            "davidson_obf",
            "mixed",
            "technique frequencies under uniform",
            lambda row: {"edits": [edit | {"rules": ["masking"]} for edit in row["edits"]]},
        ),
        ("kotox", "easy", "rule frequencies", lambda _: {"rules": [1, 2]}),
    ],
)
def test_skewed_frequencies_fail(sample_release, corpus, config, check, change):
    release = read_release(sample_release / corpus)
    skewed = with_rows(
        release.tables[config]["train"], lambda rows: [row.update(change(row)) for row in rows]
    )
    manifest = release.manifest.model_copy(update={"sample": False})
    damaged = Release(manifest, {config: {"train": pa.concat_tables([skewed] * 20)}})
    failures = [failure for run in get_corpus(corpus).checks for failure in run(damaged)]
    assert (check, config) in {(failure.check, failure.config) for failure in failures}


@pytest.mark.parametrize(("heads", "passes"), [(5000, True), (5200, True), (5400, False)])
def test_the_tolerance_allows_chance_but_not_bias(heads, passes):
    counts = Counter(heads=heads, tails=10_000 - heads)
    assert (not list(frequencies_match("coin", "c", counts, {"heads": 1, "tails": 1}))) == passes
