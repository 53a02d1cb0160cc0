import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support.hub import Repository
from tests.support.publishing import change_manifest, files_of
from veilbench import __version__
from veilbench.builders.registry import CORPORA
from veilbench.cli.main import main
from veilbench.release.verify import verify
from veilbench.storage.content_hash import content_hash
from veilbench.storage.manifest import read_manifest


@pytest.fixture
def folder(two_seeds, tmp_path):
    return shutil.copytree(two_seeds[1], tmp_path / "oth_homoglyph")


def alter_a_row(folder, *, rehash):
    """Return the row's id. With `rehash`, only a rebuild can tell."""
    configs = read_manifest(folder).configs
    split = configs["augmented"]["test"]
    table = pq.read_table(folder / split.file)
    rows = table.to_pylist()
    rows[4]["text"] = "altered"
    table = pa.Table.from_pylist(rows, table.schema)
    pq.write_table(table, folder / split.file)
    if rehash:
        configs["augmented"]["test"] = split.model_copy(
            update={"content_hash": content_hash(table)}
        )
        change_manifest(folder, configs=configs)
    return rows[4]["id"]


@pytest.mark.parametrize("corpus", CORPORA)
def test_a_fresh_build_verifies(sample_release, corpus, capsys):
    assert main(["verify", str(sample_release / corpus)]) == 0
    assert "verified" in capsys.readouterr().out


def test_a_tag_is_rebuilt_with_the_seed_of_its_manifest(hub, folder):
    repository = hub.repositories["org/oth_homoglyph"] = Repository()
    repository.tags["v1"] = repository.commit(files_of(folder))
    alter_a_row(folder, rehash=True)
    repository.commit(files_of(folder))
    assert verify("org/oth_homoglyph@v1").passed
    assert not verify("org/oth_homoglyph@main").passed


@pytest.mark.parametrize("rehash", [False, True])
def test_the_row_that_differs_is_shown(folder, rehash, capsys):
    row_id = alter_a_row(folder, rehash=rehash)
    assert main(["verify", str(folder)]) == 1
    out = capsys.readouterr().out
    assert f"test id {row_id}\n    text, stored   'altered'\n    text, rebuilt  " in out
    assert ("augmented/test: content hash" in out) != rehash


def test_a_manifest_that_misstates_its_inputs_fails(folder):
    change_manifest(folder, parameters={"rate": 0.5})
    result = verify(folder)
    assert result.rebuild.same_rows
    assert result.rebuild.inputs["parameter rate"] == (0.5, 1.0)
    assert not result.passed


def test_missing_and_torn_files_are_named(folder):
    splits = read_manifest(folder).configs["augmented"]
    (folder / splits["prompt"].file).unlink()
    (folder / splits["tuning"].file).write_bytes(b"torn")
    missing, *unreadable = verify(folder).damage
    assert missing.detail == f"{splits['prompt'].file} is missing"
    assert [(each.check, each.split) for each in unreadable] == [
        ("readable", "prompt"),
        ("readable", "tuning"),
    ]


def test_a_card_that_loads_other_files_fails(folder):
    splits = read_manifest(folder).configs["augmented"]
    card = (folder / "README.md").read_text("utf-8")
    swapped = card.replace(splits["prompt"].file, splits["tuning"].file)
    (folder / "README.md").write_text(swapped, "utf-8")
    assert [failure.check for failure in verify(folder).damage] == ["card"]


@pytest.mark.parametrize(
    ("toolkit", "advice"),
    [("0.9.2", "install veilbench 0.9.2"), (__version__, "checkout that it came from")],
)
def test_a_version_that_cannot_be_rebuilt_is_not_verified(folder, capsys, toolkit, advice):
    change_manifest(folder, data_version="0.9.0", toolkit_version=toolkit)
    assert not verify(folder).passed
    assert main(["verify", str(folder)]) == 1
    out = capsys.readouterr().out
    assert advice in out
    assert out.endswith("NOT VERIFIED\n")
    alter_a_row(folder, rehash=False)
    assert main(["verify", str(folder)]) == 1
    assert capsys.readouterr().out.endswith("FAILED\n")
