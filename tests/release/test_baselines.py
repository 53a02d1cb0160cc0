import pytest

from veilbench import VeilbenchError, build
from veilbench.results.cells import Cell
from veilbench.results.folder import Results, TableRecord, write_results
from veilbench.storage.manifest import read_manifest

TABLE = "homoglyph-1"


@pytest.fixture
def card_with_results(two_seeds, tmp_path):
    """Build with a seed, given results that were measured on the rows of seed 0."""

    def card(seed, annotated=None):
        hashes = read_manifest(two_seeds[0]).content_hashes()
        record = TableRecord(
            title="Similarity",
            corpus="oth_homoglyph",
            data_version="1.0.0+sample",
            sample=True,
            content_hashes={"augmented/test": hashes["augmented/test"]},
            annotated=annotated,
            commands=[],
        )
        cells = [
            Cell(TABLE, "<b>ours</b>", "all", "word_cosine", 0.912, 0.9, 0.925),
            Cell(
                TABLE, "small", "all", "word_cosine", 0.5, status="stand-in", note="a smaller model"
            ),
            Cell(TABLE, "theirs", "all", "word_cosine", paper=0.96, status="not run"),
            Cell(TABLE, "both", "all", "word_cosine", 0.77, paper=0.78, rows=100),
            Cell(TABLE, "absent", "all", "word_cosine", status="not run"),
            Cell(TABLE, "few", "all", "word_cosine", 0.4, status="stand-in", note="8 rows", rows=8),
            Cell("homoglyph-5", "minor", "all", "word_distance", 1.0),
        ]
        write_results(tmp_path / "results", Results({TABLE: record, "homoglyph-5": record}, cells))
        built = build(
            "oth_homoglyph", tmp_path / "out", sample=True, seed=seed, results=tmp_path / "results"
        )
        return (built["oth_homoglyph"] / "README.md").read_text("utf-8")

    return card


def test_the_card_quotes_what_was_measured_on_its_rows(card_with_results):
    card = card_with_results(seed=0)
    assert r"| \<b\>ours\</b\> | 0.912 (0.900 to 0.925) |" in card
    assert "| small | 0.500† |" in card
    assert "† a smaller model" in card
    assert "| theirs | paper 0.960 |" in card
    assert "| both | 0.770; paper 0.780 |" in card
    assert "| absent |" not in card
    assert "| few |" not in card
    assert "8 rows" not in card
    assert "| minor |" not in card


def test_results_on_other_rows_are_left_out(card_with_results, caplog):
    assert "## Baselines" not in card_with_results(seed=1)
    assert f"{TABLE} was measured on other rows" in caplog.text


def test_results_on_a_private_file_are_left_out(card_with_results):
    assert "## Baselines" not in card_with_results(seed=0, annotated="0123")


def test_a_folder_without_results_is_refused(tmp_path):
    with pytest.raises(VeilbenchError, match="holds no results"):
        build("oth_homoglyph", tmp_path, sample=True, results=tmp_path / "mistyped")


def test_a_real_build_quotes_the_reference_results_unasked(real_release):
    cards = {path.parent.name: path.read_text("utf-8") for path in real_release.glob("*/README.md")}
    for corpus in ("davidson_obf", "kotox", "oth_homoglyph"):
        assert "## Baselines" in cards[corpus]
        assert "SmolLM2-135M" not in cards[corpus]
    for claim in (
        "trained on `clean` alone",
        '"Restored" means',
        "| mixed → mixed |",
        "paper 0.943",
    ):
        assert claim in cards["davidson_obf"]
    assert "Zero-shot" not in cards["oth_homoglyph"]
