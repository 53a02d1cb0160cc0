"""The weighted choice that every recipe makes: a policy for the text, then a technique from it."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from veilbench.text.randomness import Draw, cumulative_odds

Name = TypeVar("Name")
Choice = TypeVar("Choice")


class Policies(Generic[Choice]):
    def __init__(
        self, policies: Sequence[Sequence[tuple[Name, float]]], choice_for: Callable[[Name], Choice]
    ) -> None:
        self._policies = [
            (
                cumulative_odds([weight for _, weight in policy]),
                [choice_for(name) for name, _ in policy],
            )
            for policy in policies
        ]

    def pick(self, draw: Draw) -> tuple[list[int], list[Choice]]:
        """One policy, from which `choices[bisect(bounds, draw())]` picks by weight."""
        return self._policies[draw() % len(self._policies)]
