"""The options that say how to read a file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    """`None` leaves the choice to the file's name or first line."""

    format: str | None = None
    encoding: str = "utf-8"
    delimiter: str | None = None
    quotes: bool | None = None
    skip_lines: int = 0
    config: str | None = None
    split: str | None = None
