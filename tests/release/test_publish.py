import logging
import re
from types import SimpleNamespace

import pytest
from datasets import get_dataset_config_names, load_dataset
from datasets.exceptions import DatasetNotFoundError

from tests.support.hub import NARROW_TOKEN, READ_TOKEN, Answer, Repository
from tests.support.publishing import change_manifest, files_of, publishable
from veilbench import build
from veilbench.builders.registry import CORPORA
from veilbench.cli.main import main
from veilbench.errors import VeilbenchError
from veilbench.release.publish import publish
from veilbench.release.verify import verify
from veilbench.storage.manifest import read_manifest
from veilbench.storage.release import read_release

NAME = "org/oth_homoglyph"


def rows_of(folder):
    return read_release(folder).tables["augmented"]["test"].to_pylist()


def loaded(**options):
    return list(load_dataset(NAME, "augmented", split="test", **options))


@pytest.mark.parametrize("corpus", CORPORA)
def test_every_config_loads_by_id_by_tag_and_streaming(hub, sample_release, tmp_path, corpus):
    folder = publishable(sample_release / corpus, tmp_path / corpus)
    publish(folder, "org")
    repository = hub.repositories[f"org/{corpus}"]
    assert len(repository.commits) == 2
    assert repository.tags == {"v1.0.0": repository.head}
    for config, splits in read_release(folder).tables.items():
        expected = {split: table.to_pylist() for split, table in splits.items()}
        for options in ({}, {"revision": "v1.0.0", "streaming": True}):
            found = load_dataset(f"org/{corpus}", config, **options)
            assert {split: list(rows) for split, rows in found.items()} == expected


def test_a_second_public_release_loads_without_a_token_and_the_old_tag_stays(
    hub, first, second, monkeypatch
):
    publish(first, "org", public=True)
    assert loaded() == rows_of(first)
    publish(second, "org", public=True)
    monkeypatch.delenv("HF_TOKEN")
    assert loaded() == loaded(revision="v1.1.0") == rows_of(second) != rows_of(first)
    assert loaded(revision="v1.0.0") == rows_of(first)
    assert hub.requests[-1].role is None


def test_a_new_repository_is_private(hub, first, monkeypatch):
    publish(first, "org")
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(DatasetNotFoundError):
        loaded()


def test_a_gated_repository_is_never_open(hub, first):
    seen = []
    hub.fault = lambda request: seen.extend((r.private, r.gated) for r in hub.repositories.values())
    publish(first, "org", public=True, gated=True)
    assert (False, False) not in seen
    assert not publish(first, "org", public=True).changes_anything
    assert (hub.repositories[NAME].private, hub.repositories[NAME].gated) == (False, "manual")


@pytest.mark.parametrize("version", ["1.0.0", "1.0.0+seed7"])
def test_the_published_card_loads_the_published_version(hub, first, version, capsys):
    change_manifest(first, data_version=version)
    publish(first, "org")
    card = hub.repositories[NAME].files["README.md"].decode()
    snippet = re.search(r"```python\n(.*?)```", card, re.DOTALL)[1]
    assert f'"{NAME}", "augmented", revision="v{version}"' in snippet
    assert f"veilbench verify {NAME}@v{version}" in card
    exec(snippet, {})
    assert "'masked':" in capsys.readouterr().out


def test_only_our_own_earlier_files_are_deleted(hub, first, second):
    publish(first, "org")
    theirs = {".gitignore": b"*.parquet", "data/augmented/extra.parquet": b"keep too"}
    hub.repositories[NAME].commit(theirs)
    plan = publish(second, "org")
    assert set(plan.delete) == files_of(first).keys() - files_of(second).keys() != set()
    assert hub.repositories[NAME].files.keys() == {*files_of(second), *theirs, ".gitattributes"}


def test_a_users_corpus_with_one_config_fewer_still_loads_and_verifies(hub, tmp_path):
    rows = (f"{('nice day', 'you fool')[n % 2]} {n},{n % 2}\n" for n in range(20))
    (tmp_path / "posts.csv").write_text("text,label\n" + "".join(rows))
    definition = tmp_path / "corpus.toml"
    for version, recipes in [("1.0.0", ["en/spacing", "en/masking"]), ("1.0.1", ["en/spacing"])]:
        definition.write_text(f"name='posts'\nfile='posts.csv'\n{version=}\n{recipes=}")
        publish(build(str(definition), tmp_path / "out")["posts"], "org")
    assert get_dataset_config_names("org/posts") == ["clean", "en_spacing"]
    assert not [path for path in hub.repositories["org/posts"].files if "masking" in path]
    assert len(load_dataset("org/posts", "en_spacing", split="test")) == 4
    assert len(load_dataset("org/posts", "en_masking", split="test", revision="v1.0.0")) == 4
    result = verify("org/posts@v1.0.0", sources=tmp_path)
    assert result.passed
    assert len(result.rebuild.configs) == 3


def test_unchanged_content_is_a_no_op(hub, first, capsys):
    publish(first, "org")
    hub.requests.clear()
    assert main(["publish", str(first), "--org", "org"]) == 0
    assert "up to date" in capsys.readouterr().out
    assert hub.writes == []


def test_a_card_only_change_is_committed_and_moves_no_tag(hub, first):
    publish(first, "org")
    repository = hub.repositories[NAME]
    tagged = repository.head
    with (first / "README.md").open("a") as card:
        card.write("\nOne more line.\n")
    assert publish(first, "org").replace == ("README.md",)
    assert repository.files["README.md"].endswith(b"One more line.\n")
    assert repository.tags == {"v1.0.0": tagged} != {"v1.0.0": repository.head}


def test_a_dry_run_lists_every_change_and_makes_none(hub, first, second, capsys):
    assert publish(first, "org", dry_run=True).create
    assert hub.repositories == {}
    publish(first, "org")
    hub.requests.clear()
    assert main(["publish", str(second), "--org", "org", "--dry-run", "--public", "--gated"]) == 0
    assert hub.writes == []
    out = capsys.readouterr().out
    old, new = (read_manifest(f).configs["augmented"]["test"].file for f in (first, second))
    for step in (f"delete {old}", f"add {new}", "tag v1.1.0", "approval", "repository public"):
        assert step in out


def refused(hub, folder, message, **options):
    hub.requests.clear()
    with pytest.raises(VeilbenchError, match=message):
        publish(folder, options.pop("org", "org"), **options)
    assert hub.writes == []


@pytest.mark.parametrize("tagged", [True, False])
def test_other_rows_under_a_published_version_are_refused(hub, first, second, tagged):
    publish(first, "org")
    if not tagged:
        hub.repositories[NAME].tags.clear()
    change_manifest(second, data_version="1.0.0")
    refused(hub, second, r"1\.0\.0 with other rows \(augmented/prompt, ")


def test_a_tag_binds_even_when_the_head_is_another_build(hub, first, second):
    publish(first, "org")
    change_manifest(second, data_version="1.0.0+seed1")
    publish(second, "org", to_main=True)
    change_manifest(second, data_version="1.0.0")
    refused(hub, second, "with other rows")
    assert not publish(first, "org").create_tag


VARIANT = "1.0.0+seed1"


def test_a_variant_gets_a_branch_and_a_tag_and_leaves_main(hub, first, second, capsys):
    publish(first, "org")
    repository = hub.repositories[NAME]
    released = repository.head
    change_manifest(second, data_version=VARIANT)
    assert main(["publish", str(second), "--org", "org"]) == 0
    assert "leaves main as it is" in capsys.readouterr().out
    assert repository.head == released
    assert loaded() == rows_of(first)
    assert loaded(revision=f"v{VARIANT}") == loaded(revision=VARIANT) == rows_of(second)
    assert repository.commits[repository.branches[VARIANT]].keys() == {
        *files_of(second),
        ".gitattributes",
    }
    assert not publish(second, "org").changes_anything
    assert main(["publish", str(second), "--org", "org", "--main"]) == 0
    assert loaded() == rows_of(second)


def test_a_variant_fills_an_empty_repository_until_the_release_comes(hub, first, second):
    change_manifest(second, data_version=VARIANT)
    publish(second, "org")
    assert loaded() == rows_of(second)
    assert not publish(second, "org").changes_anything
    publish(first, "org")
    assert loaded() == rows_of(first)
    assert loaded(revision=VARIANT) == rows_of(second)


@pytest.mark.parametrize("route", ["branch", "commit", "tag"])
def test_a_variant_is_finished_after_a_lost_answer(hub, first, second, route):
    publish(first, "org")
    change_manifest(second, data_version=VARIANT)
    faults = ["lost"]
    hub.fault = lambda request: faults.pop() if faults and request.route == route else None
    publish(second, "org")
    repository = hub.repositories[NAME]
    assert not faults
    assert len(repository.commits) == 3
    assert repository.tags == {
        "v1.0.0": repository.head,
        f"v{VARIANT}": repository.branches[VARIANT],
    }


def test_unchanged_files_are_known_in_a_xet_listing(hub, first):
    hub.xet = True
    publish(first, "org")
    assert not publish(first, "org").changes_anything
    file = read_manifest(first).configs["augmented"]["test"].file
    hub.repositories[NAME].commit({file: (first / file).read_bytes()[::-1]})
    assert publish(first, "org").replace == (file,)


def test_a_rate_limit_is_waited_out(hub, first, monkeypatch):
    waits = []
    monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=waits.append))
    limits = [Answer(b"{}", 429, {"RateLimit": '"api";r=0;t=212'})]
    hub.fault = lambda request: limits.pop() if limits and request.route == "commit" else None
    publish(first, "org")
    assert waits == [212]
    assert loaded() == rows_of(first)


def test_a_licence_that_the_hub_lacks_is_refused_before_any_upload(hub, first):
    card = first / "README.md"
    card.write_bytes(card.read_bytes().replace(b"license: gpl-3.0", b"license: CC BY 4.0"))
    refused(hub, first, "no licence 'CC BY 4.0'. Did you mean 'cc-by-4.0'")


def test_an_older_version_does_not_replace_a_newer_one(hub, first, second):
    publish(second, "org")
    refused(hub, first, "is at version 1.1.0")


def test_a_public_repository_needs_the_flag(hub, first):
    hub.repositories[NAME] = Repository(private=False)
    refused(hub, first, "already public.*--public")


def test_a_foreign_tag_or_manifest_is_left_alone(hub, first):
    repository = hub.repositories[NAME] = Repository()
    repository.tags["v1.0.0"] = repository.head
    refused(hub, first, "that veilbench did not make")
    repository.commit({"manifest.json": b'{"name": "something else"}'})
    refused(hub, first, "on the Hub is not a veilbench manifest")


def test_replacing_a_readme_that_is_not_ours_is_said(hub, first, capsys):
    hub.repositories[NAME] = Repository()
    hub.repositories[NAME].commit({"README.md": b"Made on the website."})
    assert main(["publish", str(first), "--org", "org"]) == 0
    assert "replace README.md (not ours" in capsys.readouterr().out


def test_samples_damaged_releases_and_bad_names_are_refused(hub, two_seeds, first):
    refused(hub, two_seeds[0], "is a sample")
    refused(hub, first, "not a valid name", org="my org")
    next(first.glob("data/*/test-*")).write_bytes(b"torn")
    refused(hub, first, "nothing was published")


@pytest.mark.parametrize(
    ("token", "message"),
    [
        ("", "needs a Hugging Face token"),
        (READ_TOKEN, "read-only"),
        (NARROW_TOKEN, "write access"),
        ("hf_revokedSecret", "rejected the token"),
        ("“hf_pastedSecret”", "characters that no token has"),
    ],
)
def test_a_bad_token_gets_a_plain_message_and_is_never_shown(
    hub, first, monkeypatch, capsys, caplog, token, message
):
    monkeypatch.setenv("HF_TOKEN", token)
    caplog.set_level(logging.DEBUG)
    assert main(["publish", str(first), "--org", "org"]) == 1
    out, err = capsys.readouterr()
    assert message in err
    assert "hf auth login" in err
    assert "Secret" not in out + err + caplog.text
    assert hub.repositories == {}
