"""A build over an earlier one loses nothing and opens nothing."""

import stat

import pytest

from tests.support.publishing import change_manifest
from veilbench import VeilbenchError, build
from veilbench.release.card_edits import PREVIOUS_CARD
from veilbench.storage.manifest import read_manifest

NAME = "oth_homoglyph"


@pytest.fixture
def folder(sample_copy):
    return sample_copy / NAME


def rebuild(folder, seed=7):
    build(NAME, folder.parent, sample=True, seed=seed)
    return (folder / "README.md").read_text("utf-8")


def edit_card(folder, edit, newline="\n"):
    card = folder / "README.md"
    before = card.read_text("utf-8")
    assert edit(before) != before
    card.write_text(edit(before), "utf-8", newline=newline)


def test_a_sample_does_not_replace_a_real_release(folder):
    change_manifest(folder, sample=False)
    with pytest.raises(VeilbenchError, match="holds a real release"):
        rebuild(folder)
    assert not read_manifest(folder).sample


@pytest.mark.parametrize("suffix", ["old", "new"])
def test_a_users_hidden_folder_stays(folder, suffix):
    backup = folder.with_name(f".{NAME}.{suffix}")
    backup.mkdir()
    (backup / "notes.txt").write_text("mine")
    rebuild(folder)
    assert (backup / "notes.txt").read_text() == "mine"


def test_a_build_killed_between_its_two_renames_is_mended(folder):
    (folder / "notes.txt").write_text("mine")
    work = folder.with_name(f".{NAME}.veilbench-build")
    work.mkdir()
    folder.rename(work / "old")
    rebuild(folder)
    assert (folder / "notes.txt").read_text() == "mine"
    assert not work.exists()


def test_private_folders_and_files_stay_private(folder):
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o700 if path.is_dir() else 0o600)
    rebuild(folder)
    for path in (folder, *folder.rglob("*")):
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_edits_to_the_card_survive_every_rebuild(folder, tmp_path, newline):
    def edit(card):
        card = card.replace("## Columns\n", "## Contact\n\nWrite to us.\n\n## Columns\n")
        return card.replace("**Known bias.**", "**Bias we know of.**") + "\nThanks.\n"

    edit_card(folder, edit, newline)
    for seed in (7, 7, 0):
        assert rebuild(folder, seed) == edit(rebuild(tmp_path / "unedited" / NAME, seed))


def test_an_edit_that_the_build_contradicts_stops_it(folder):
    edit_card(folder, lambda card: card.replace("This is data version", "This is our version"))
    with pytest.raises(VeilbenchError, match="You edited a part of"):
        rebuild(folder)
    assert "This is our version" in (folder / "README.md").read_text("utf-8")
    assert read_manifest(folder).seed == 0


def test_a_card_whose_edits_cannot_be_told_is_set_aside(folder):
    change_manifest(folder, card_paragraphs="")
    edit_card(folder, lambda card: card + "\nThanks.\n")
    rebuild(folder)
    rebuild(folder, seed=0)
    assert (folder / PREVIOUS_CARD).read_text("utf-8").endswith("Thanks.\n")
    assert PREVIOUS_CARD not in read_manifest(folder).files
