"""The manual's Python examples run, and its commands and links exist."""

import re
import shlex
from pathlib import Path

import pytest

from veilbench.cli.main import parse_arguments

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(blocks(page, "python")), str(page), "exec"), {"__name__": "example"})


@each_page
def test_commands_parse(page):
    for block in blocks(page, "sh"):
        for command in re.findall(r"(?:^|\| )veilbench ([^\n]*)", block.replace("\\\n", ""), re.M):
            words = shlex.split(re.split(r" [|>] | &", command)[0], comments=True)
            assert callable(parse_arguments(words).run)


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
        assert (page.parent / target).exists(), target
