from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from veilbench.cards.markdown import Markdown, code, plain, prose, table

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>|~&$#@!:-+=. a1바", "<b>", "&amp;", "](x)", "www.", "http://", "1. ", "---"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def cell_of(value):
    html = RENDERER.render(table(["a", "b"], [[value, "end"]]))
    first, second = html.partition("<tbody>")[2].split("</td>")[:2]
    assert second.endswith(">end")
    return first.partition("<td")[2].partition(">")[2]


@given(TEXTS)
def test_a_cell_shows_exactly_its_text(text):
    shown = cell_of(text)
    assert "<" not in shown
    assert unescape(shown) == text.strip()


@given(TEXTS)
def test_code_shows_exactly_its_text(text):
    shown = cell_of(code(text)).removeprefix("<code>").removesuffix("</code>")
    assert "<" not in shown
    assert unescape(shown) == text


@given(TEXTS.filter(str.strip))
def test_prose_is_one_paragraph_with_no_markup_but_code(text):
    html = RENDERER.render(prose(text))
    assert html.startswith("<p>")
    for tag in ("<p>", "</p>", "<code>", "</code>"):
        html = html.replace(tag, "")
    assert "<" not in html


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("two\nlines", r"two\\nlines"),
        ("\u202eloof", r"\\u202eloof"),
        ("$$x$$", r"\$\$x\$\$"),
        ("see http://a.example :smile:", r"see http\://a.example \:smile:"),
        ("per_rule (0.5)", "per_rule (0.5)"),
    ],
)
def test_what_the_hub_would_act_on_is_escaped(text, written):
    assert plain(text) == written


def test_a_table_formats_numbers_and_keeps_our_own_markdown():
    rows = [[Markdown("**a**"), 12345], ["b", 0.5], ["c", None]]
    assert table(["x", "n"], rows).splitlines()[1:] == [
        "| :-- | --: |",
        "| **a** | 12,345 |",
        "| b | 0.50 |",
        "| c | – |",
    ]
