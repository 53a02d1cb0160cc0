"""The options that say how to read a file."""

from dataclasses import dataclass

from veilbench.errors import VeilbenchError


@dataclass(frozen=True)
class ReadOptions:
    """Each has the meaning of the commands' option of that name."""

    format: str | None = None
    encoding: str = "utf-8"
    delimiter: str | None = None
    quotes: bool | None = None
    skip_lines: int = 0
    config: str | None = None
    split: str | None = None
    sheet: str | None = None
    guarded: bool = False
    """Take off the apostrophes that `write_rows(guarded=True)` puts into CSV and TSV."""

    def __post_init__(self) -> None:
        if self.delimiter in ("\\t", "tab"):
            object.__setattr__(self, "delimiter", "\t")
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise VeilbenchError(
                f"The delimiter {self.delimiter!r} is not one character, such as ; or tab."
            )
        if self.skip_lines < 0:
            raise VeilbenchError(f"The lines to skip must be 0 or more, not {self.skip_lines}.")
