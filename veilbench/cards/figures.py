"""A card's figures, as SVG text: the same bytes everywhere, and no plotting library to import."""

from collections.abc import Mapping, Sequence

from veilbench.cards.markdown import Markdown, plain
from veilbench.cards.templating import render


def image(path: str, description: str) -> Markdown:
    return Markdown(f"![{plain(description)}]({path})")


def bar_chart(title: str, labels: Sequence[str], series: Mapping[str, Sequence[float]]) -> str:
    """Shares between 0 and 1, with one bar per series beside each label."""
    largest = max(max(shares) for shares in series.values()) or 1
    return render("bars.svg", title=title, labels=labels, series=series, largest=largest)


def heatmap(title: str, labels: Sequence[str], counts: Sequence[Sequence[int]]) -> str:
    """A symmetric matrix without its diagonal; columns are numbered in the order of `labels`."""
    largest = max(count for row, line in enumerate(counts) for count in line[:row]) or 1
    return render("heatmap.svg", title=title, labels=labels, counts=counts, largest=largest)
