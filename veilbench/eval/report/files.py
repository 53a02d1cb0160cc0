"""Write a results folder's report.html, and a Markdown and a LaTeX file for each table."""

from pathlib import Path

from veilbench.atomic import write_text
from veilbench.eval.report.html import html_report
from veilbench.eval.report.latex import latex_table
from veilbench.eval.report.markdown import markdown_table
from veilbench.eval.report.sections import section
from veilbench.results.folder import Results

REPORT_FILE = "report.html"


def write_reports(folder: Path, results: Results, changed: set[str]) -> None:
    sections = {name: section(name, results) for name in results.tables}
    write_text(folder / REPORT_FILE, html_report(list(sections.values())))
    for name in changed:
        write_text(folder / "tables" / f"{name}.md", markdown_table(sections[name]))
        write_text(folder / "tables" / f"{name}.tex", latex_table(sections[name]))
