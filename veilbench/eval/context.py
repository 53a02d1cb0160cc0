"""What a table is given: the release's rows, the profile, the options, and a cache."""

import hashlib
import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from veilbench.atomic import write_text
from veilbench.eval.annotated import Annotated
from veilbench.eval.corpora import ReleasedCorpus
from veilbench.eval.options import Options
from veilbench.eval.planned import Planned
from veilbench.eval.profiles import Profile

if TYPE_CHECKING:
    from veilbench.models.generation.llm import LLM

T = TypeVar("T")

log = logging.getLogger(__name__)


def fingerprint(*parts: object) -> str:
    """A short hash of JSON values: everything that a cached result depends on."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


@dataclass
class Context:
    """Made anew for each table, and notes which rows the table read and trained on."""

    table: str
    options: Options
    profile: Profile
    corpus: ReleasedCorpus | None
    restored: dict[object, dict[str, str]]
    """Restorer -> text -> its restoration, shared by the tables of one run."""
    uses_stored: bool = False
    """Whether stored figures stand in for the reference systems, so that those need not run."""
    content_hashes: dict[str, str] = field(default_factory=dict)
    annotated_hash: str | None = None
    problems: list[str] = field(default_factory=list)
    training_sets: list[str] = field(default_factory=list)
    applied: set[str] = field(default_factory=set)
    """Which of `--epochs` and `--seed` some model was trained or prompted with."""
    prompt_versions: dict[str, str] = field(default_factory=dict)
    """Each row or column that an LLM filled, and with which prompt."""
    planned: dict[str, Planned] | None = None
    """If set, this is a rehearsal: no model runs, and each training is noted here by its hash."""
    _warned: set[str] = field(default_factory=set)

    @property
    def llm(self) -> "LLM | None":
        return self.options.llm if self.planned is None else None

    @property
    def generated_rows(self) -> int | None:
        return self.options.generated_rows or self.profile.generated_rows

    def rows(self, config: str, split: str) -> Any:
        """A `datasets.Dataset` of the table's corpus. `rows[:]` gives a dict of lists."""
        assert self.corpus is not None, f"{self.table} names no corpus"
        rows = self.corpus.rows(config, split)
        name = f"{config}/{split}"
        self.content_hashes[name] = self.corpus.manifest.content_hashes()[name]
        return rows

    def annotated(self) -> Annotated | None:
        """The user's own disguised tweets, if they gave any."""
        rows = self.options.annotated
        self.annotated_hash = fingerprint(rows) if rows else None
        return rows

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            log.warning("  %s", message)

    def cached(self, signature: object, compute: Callable[[], T]) -> T:
        """What `compute` gave for this signature, kept as JSON with the results."""
        path = self.options.out / "cache" / f"{fingerprint(signature)}.json"
        if not path.is_file():
            write_text(path, json.dumps(compute()))
        value: T = json.loads(path.read_bytes())
        return value
