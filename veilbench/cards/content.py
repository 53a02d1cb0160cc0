"""What a corpus says about itself. The rest of its card comes from the release."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from veilbench.cards.shortcuts import LabelledTexts, labelled_rows


@dataclass(frozen=True)
class Section:
    """Each block is a paragraph, a table or a figure."""

    title: str
    blocks: tuple[str, ...]


@dataclass(frozen=True)
class Credit:
    what: str
    credit: str
    terms: str


@dataclass(frozen=True)
class Baselines:
    """One metric of an eval table that the card quotes, with what a reader must know about it.

    `with_paper` is False where the paper's figures were measured on other texts.
    """

    table: str
    metric: str
    title: str
    explanation: str
    with_paper: bool = True


@dataclass(frozen=True)
class CardContent:
    """Strings are escaped, but for `backticks`, unless they are `markdown.Markdown`.

    `licence`, `languages` and `tasks` are the Hub's identifiers, and `citations` are BibTeX.
    """

    title: str
    summary: str = ""
    languages: tuple[str, ...] = ()
    licence: str = "unknown"
    tasks: tuple[str, ...] = ("text-classification",)
    sections: tuple[Section, ...] = ()
    figures: Mapping[str, str] = field(default_factory=dict)
    labelled: LabelledTexts = labelled_rows
    baselines: tuple[Baselines, ...] = ()
    departures: tuple[str, ...] = ()
    intended_use: str = (
        "Measuring and improving how content moderation copes with disguised abuse. The disguises "
        "are generated, so a score here does not promise the same score on real posts. It is not "
        "for writing abuse, for evading moderation, or for judging any person."
    )
    personal_data: str = ""
    bias: str = ""
    credits: tuple[Credit, ...] = ()
    citations: tuple[str, ...] = ()


@dataclass(frozen=True)
class BaselineTable:
    """Measured results as plain text: `rows` are as wide as `header`; `notes` explain stand-ins."""

    title: str
    explanation: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    notes: tuple[str, ...] = ()
