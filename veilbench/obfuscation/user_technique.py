"""A user's own technique: a function from a word and our keyed draw to the word's disguise."""

from dataclasses import dataclass
from typing import Any

from veilbench.errors import VeilbenchError
from veilbench.text.randomness import Draw
from veilbench.user_code import UserCode, naming_failures


@dataclass(frozen=True, eq=False)
class UserTechnique:
    code: UserCode

    @property
    def name(self) -> str:
        return self.code.name

    def __call__(self, word: str, draw: Draw) -> str:
        try:
            disguised = self.code.value(word, draw)
        except (Exception, SystemExit):
            with naming_failures(f"The technique {self.name}(word, draw)"):
                raise
        if not isinstance(disguised, str):
            raise VeilbenchError(
                f"The technique {self.name} returned {disguised!r:.60} for {word[:60]!r}. "
                "It must return a string: the disguise, or the word itself."
            )
        return disguised

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, UserTechnique) and self.code.value == other.code.value

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        """An interrupted run resumes only under the same repr, so it follows the code."""
        return f"<{self.name} {self.code.fingerprint}>"
