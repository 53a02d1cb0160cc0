"""Finds the keys of a table in a text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")


class PrefixTable(Generic[T]):
    def __init__(self, entries: Mapping[str, Sequence[T]]) -> None:
        self._entries: dict[str, Sequence[T]] = {
            key[:end]: () for key in entries for end in range(1, len(key))
        }
        self._entries.update(entries)

    def find_all(self, text: str) -> Iterator[tuple[int, int, T]]:
        """Each entry of each key in `text`, with where the key starts and ends."""
        for start, character in enumerate(text):
            if character in self._entries:
                for end, entry in self.matches(text, start):
                    yield start, end, entry

    def matches(self, text: str, start: int) -> Iterator[tuple[int, T]]:
        """Each entry of each key that begins at `start`, with where the key ends."""
        for end in range(start + 1, len(text) + 1):
            entries = self._entries.get(text[start:end])
            if entries is None:
                return
            for entry in entries:
                yield end, entry
