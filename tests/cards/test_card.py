import re
from xml.etree import ElementTree

import mlcroissant
import pyarrow as pa
import pytest
from huggingface_hub import DatasetCard
from markdown_it import MarkdownIt

from tests.support.browser import open_page
from veilbench.builders.registry import CORPORA, get_corpus
from veilbench.cards.card import card_files
from veilbench.cards.content import BaselineTable, CardContent, Credit, Section
from veilbench.cards.figures import bar_chart, heatmap
from veilbench.storage.release import Release, read_release

RENDERER = MarkdownIt("commonmark").enable("table")
HOSTILE = "<script>alert(1)</script> ![x](x.png) | **b**\n---\n# h ```"


def body_of(folder):
    return DatasetCard((folder / "README.md").read_text("utf-8")).text


@pytest.fixture(params=CORPORA)
def folder(request, sample_release):
    return sample_release / request.param


def test_the_loading_snippet_runs(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder.parent)
    exec(re.search(r"```python\n(.*?)```", body_of(folder), re.DOTALL)[1], {})
    assert "'id':" in capsys.readouterr().out


def test_a_card_tells_a_researcher_what_they_need(folder):
    card = DatasetCard((folder / "README.md").read_text("utf-8"))
    assert all([card.data.language, card.data.task_categories, card.data.size_categories])
    assert card.data.license != "unknown"
    assert "sample" in card.data.tags
    headings = {"Statistics", "Shortcut audit", "Use and limits", "Sources and terms", "Citation"}
    assert headings <= set(re.findall("^## (.*)", card.text, re.MULTILINE))
    corpus = get_corpus(folder.name)
    names = [config.name for config in corpus.configs]
    names += [column.name for config in corpus.configs for column in config.columns]
    names += [source.sha256 for source in read_release(folder).manifest.sources]
    assert [name for name in names if f"`{name}`" not in card.text] == []
    for phrase in ("This is a sample", "Content warning", "departs from"):
        assert phrase in card.text
    assert "Not assessed" not in card.text


def test_a_card_is_the_same_when_made_again_from_the_files(folder):
    release, corpus = read_release(folder), get_corpus(folder.name)
    files = card_files(release, corpus.configs, corpus.card(release), [])
    body = files.pop("README.md").decode()
    assert DatasetCard(body).text == body_of(folder)
    assert files == {name: (folder / name).read_bytes() for name in files}
    assert set(re.findall(r"!\[.*\]\((.*)\)", body)) == {f for f in files if f.endswith(".svg")}


def test_mlcroissant_accepts_the_metadata_and_reads_the_rows(folder):
    dataset = mlcroissant.Dataset(folder / "croissant.json")
    assert not dataset.metadata.issues.errors
    release = read_release(folder)
    assert [record_set.id for record_set in dataset.metadata.record_sets] == list(release.tables)
    config = {
        "davidson_obf": "mixed",
        "kotox": "hard",
        "oth_homoglyph": "augmented",
        "human_obf": "hi",
    }[folder.name]
    column = "toxic_edits" if folder.name == "kotox" else "edits"
    prefix = f"{config}/{column}"
    found = [
        (row[f"{config}/split"].decode(), edit[f"{prefix}/text"].decode())
        for row in dataset.records(config)
        for edit in row[prefix]
    ]
    assert sorted(found) == sorted(
        (split, edit["text"])
        for _, split, table in release.splits(config)
        for edits in table[column].to_pylist()
        for edit in edits
    )


@pytest.fixture
def card_of(sample_release):
    release = read_release(sample_release / "oth_homoglyph")

    def card(content, baselines=(), **manifest):
        changed = Release(release.manifest.model_copy(update=manifest), release.tables)
        files = card_files(changed, get_corpus("oth_homoglyph").configs, content, baselines)
        return DatasetCard(files["README.md"].decode())

    return card


def test_a_title_is_enough_and_a_real_release_is_not_called_a_sample(card_of):
    card = card_of(CardContent("Mine"), sample=False, data_version="1.0.0")
    assert "sample" not in str(card)
    assert (card.data.pretty_name, card.data.size_categories) == ("Mine", ["n<1K"])
    assert re.findall("^## (.*)", card.text, re.MULTILINE) == [
        "Loading",
        "Configs and splits",
        "Columns",
        "Shortcut audit",
        "Use and limits",
        "Sources and terms",
    ]


def test_text_from_elsewhere_stays_text_in_a_browser(card_of, tmp_path):
    content = CardContent(
        title=HOSTILE,
        summary=HOSTILE,
        licence=HOSTILE,
        sections=(Section(HOSTILE, (HOSTILE,)),),
        departures=(HOSTILE,),
        bias=HOSTILE,
        credits=(Credit(HOSTILE, HOSTILE, HOSTILE),),
        citations=(HOSTILE,),
    )
    card = card_of(
        content, [BaselineTable(HOSTILE, HOSTILE, (HOSTILE,), ((HOSTILE,),), (HOSTILE,))]
    )
    assert card.data.license == HOSTILE
    (tmp_path / "card.html").write_text(RENDERER.render(card.text), encoding="utf-8")
    with open_page(tmp_path / "card.html") as page:
        assert page.locator("script, img, hr").count() == 0
        assert page.locator("h1").count() == 1
        assert page.inner_text("body").count("<script>alert(1)</script> ![x](x.png) | **b**") == 15


def test_figures_are_well_formed_whatever_their_labels():
    for svg in (
        bar_chart(HOSTILE, [HOSTILE], {HOSTILE: [0]}),
        heatmap(HOSTILE, [HOSTILE, "b"], [[0, 0], [0, 0]]),
    ):
        assert HOSTILE in [element.text for element in ElementTree.fromstring(svg)]


def test_bars_are_in_proportion():
    svg = ElementTree.fromstring(bar_chart("t", ["a", "b"], {"s": [0.1, 0.4]}))
    *_, short, long = (float(e.get("width").rstrip("%")) for e in svg if e.tag.endswith("rect"))
    assert long == 4 * short


def test_the_kotox_card_counts_the_rules_in_its_rows(sample_release):
    release = read_release(sample_release / "kotox")
    pairs = pa.concat_tables(release.tables["total"].values())["rules"].to_pylist()
    figures = get_corpus("kotox").card(release).figures
    texts = [e.text for e in ElementTree.fromstring(figures["figures/rule_frequency.svg"])]
    shares = [text for text in texts if text and text.endswith("%")][:17]
    assert shares == [f"{sum(n in r for r in pairs) / len(pairs):.1%}" for n in range(1, 18)]


def test_the_real_kotox_card_reproduces_table_18_from_the_authors_text(real_release):
    card = body_of(real_release / "kotox")
    for level, sequences in {"easy": "197", "normal": "1,254", "hard": "2,079"}.items():
        assert re.search(rf"\| `{level}` \| 2,294 / 2,294 \|.*/ {sequences} \| 17 / 17 \|", card)
    assert "| `total` | 5,505 | 687 | 690 |" in card
