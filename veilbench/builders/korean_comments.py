"""Informal Korean: the BEEP! news comments (Moon, Cho and Lee 2020; CC BY-SA 4.0).

The `ko` restorer learns from most of them, and is checked for harm on the rest.
"""

from pathlib import Path
from typing import NamedTuple

from veilbench.builders.sources import fetch

_HELD_OUT_EVERY = 40


class Comments(NamedTuple):
    training: list[str]
    tuning: list[str]
    test: list[str]


def read_comments(sources: Path | None = None) -> Comments:
    """Each distinct comment once."""
    labelled = fetch("beep/train.tsv", sources).read_text("utf-8").split("\n")[1:]
    unlabelled = fetch("beep/unlabeled_comments_5.txt", sources).read_text("utf-8").split("\n")
    lines = [line.split("\t")[0] for line in labelled] + unlabelled
    distinct = list(dict.fromkeys(filter(None, (" ".join(line.split()) for line in lines))))
    return Comments(
        training=[line for row, line in enumerate(distinct) if row % _HELD_OUT_EVERY > 1],
        tuning=distinct[0::_HELD_OUT_EVERY],
        test=distinct[1::_HELD_OUT_EVERY],
    )
