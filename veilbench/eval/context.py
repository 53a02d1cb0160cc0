"""What a table is given: the release's rows, the profile, the options, and a cache."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

import veilbench
from veilbench.atomic import write_text
from veilbench.eval.annotated import Annotated
from veilbench.eval.corpora import ReleasedCorpus
from veilbench.eval.labelled import Labelled
from veilbench.eval.options import Options
from veilbench.eval.profiles import Profile

if TYPE_CHECKING:
    from veilbench.models.generation.llm import LLM

T = TypeVar("T")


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
    restored: dict[str, dict[str, str]]
    """Method -> text -> its restoration, shared by the tables of one run."""
    content_hashes: dict[str, str] = field(default_factory=dict)
    annotated_hash: str | None = None
    problems: list[str] = field(default_factory=list)
    training_sets: list[str] = field(default_factory=list)

    @property
    def llm(self) -> "LLM | None":
        return self.options.llm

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

    def restore(self, texts: Sequence[str], method: str) -> list[str]:
        known = self.restored.setdefault(method, {})
        new = [text for text in dict.fromkeys(texts) if text not in known]
        results = veilbench.restore_batch(new, method)
        known.update(zip(new, (result.text for result in results), strict=True))
        return [known[text] for text in texts]

    def restored_rows(self, rows: Labelled, method: str) -> Labelled:
        return rows._replace(name=f"{rows.name}, restored", texts=self.restore(rows.texts, method))

    def cached(self, signature: object, compute: Callable[[], T]) -> T:
        """What `compute` gave for this signature, kept as JSON with the results."""
        path = self.options.out / "cache" / f"{fingerprint(signature)}.json"
        if not path.is_file():
            write_text(path, json.dumps(compute()))
        value: T = json.loads(path.read_bytes())
        return value
