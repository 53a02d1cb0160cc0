import socket

import pyarrow as pa
import pytest

from veilbench.builders.registry import CORPORA, get_corpus
from veilbench.cli.main import main
from veilbench.errors import VeilbenchError
from veilbench.storage.layout import LABEL, Column, Config, text_column
from veilbench.storage.manifest import read_manifest
from veilbench.storage.release import Release
from veilbench.validation.expectations import expectations_for, run_expectations
from veilbench.validation.schemas import schema_for

gx = pytest.importorskip("great_expectations")


@pytest.fixture(autouse=True)
def nothing_is_sent(monkeypatch):
    monkeypatch.setenv("GX_ANALYTICS_ENABLED", "true")
    lookups = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address: lookups.append(address) or [])
    yield
    assert lookups == []


@pytest.mark.parametrize("corpus", CORPORA)
def test_every_check_of_every_schema_has_an_expectation(corpus):
    for config in get_corpus(corpus).configs:
        schema = schema_for(config)
        made = [getattr(gx.expectations, kind)(**given) for kind, given in expectations_for(schema)]
        for name, column in schema.columns.items():
            own = [each for each in made if getattr(each, "column", None) == name]
            assert len(own) == 1 + (not column.nullable) + column.unique + len(column.checks)


def test_the_command_writes_data_docs_and_replaces_its_own(sample_release, tmp_path, capsys):
    stale = tmp_path / "validations/stale.html"
    for file in (stale, tmp_path / "static/styles/data_docs_default_styles.css", tmp_path / "mine"):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    folder = sample_release / "oth_homoglyph"
    assert main(["validate", str(folder), "--great-expectations", str(tmp_path)]) == 0
    assert "Great Expectations: passed" in capsys.readouterr().out
    assert "unseen_words" in (tmp_path / "index.html").read_text("utf-8")
    assert len(list(tmp_path.glob("validations/**/*.html"))) == 5
    assert (tmp_path / "mine").exists()


CONFIG = Config(
    "c",
    "",
    ("test",),
    (
        Column("id", pa.int64(), "", minimum=1, unique=True),
        text_column("text", ""),
        Column("level", pa.string(), "", allowed=("easy",), nullable=True),
        LABEL,
    ),
)
GOOD = {"id": [1, 2], "text": ["a", "b"], "level": ["easy", None], "label": [0, 1]}


@pytest.fixture
def run(sample_release, tmp_path):
    manifest = read_manifest(sample_release / "oth_homoglyph")

    def check(**damage):
        columns = {name: values for name, values in (GOOD | damage).items() if values}
        release = Release(manifest, {"c": {"test": pa.table(columns)}})
        return run_expectations(release, {"c": schema_for(CONFIG)}, tmp_path)

    return check


@pytest.mark.parametrize(
    "damage",
    [
        {"id": [1, 1]},
        {"id": [0, 1]},
        {"id": ["1", "2"]},
        {"text": ["a", ""]},
        {"label": [0, None]},
        {"level": None},
    ],
    ids=str,
)
def test_damage_fails(run, damage):
    assert not run(**damage)


def test_a_bad_value_is_counted_and_kept_out_of_the_page(run, tmp_path):
    assert run()
    assert not run(level=["easy", "<script>alert(1)</script>"])
    (page,) = (path.read_text("utf-8") for path in tmp_path.glob("validations/**/*.html"))
    assert "50% unexpected" in page
    assert "alert(1)" not in page


def test_a_users_own_site_is_not_overwritten(run, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(VeilbenchError, match="would overwrite"):
        run()
    assert (tmp_path / "index.html").read_text() == "mine"
