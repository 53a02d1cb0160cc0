"""The corpora by name. Each is a folder whose `corpus.py` defines CORPUS."""

from importlib import import_module
from pathlib import Path

from veilbench.builders.corpus import Corpus
from veilbench.builders.custom.corpus import DEFINITION, defined_corpus, stored_corpus
from veilbench.errors import unknown_name
from veilbench.storage.manifest import Manifest

CORPORA = ("davidson_obf", "kotox", "oth_homoglyph", "human_obf")


def get_corpus(name: str) -> Corpus:
    """`name` may also be the path of a user's TOML definition."""
    if name.endswith(".toml"):
        return defined_corpus(Path(name))
    if name not in CORPORA:
        raise unknown_name("corpus", name, CORPORA)
    corpus: Corpus = import_module(f"veilbench.builders.{name}.corpus").CORPUS
    return corpus


def corpus_of(manifest: Manifest) -> Corpus:
    """The corpus that a release was built from."""
    if DEFINITION in manifest.parameters:
        return stored_corpus(manifest.parameters)
    return get_corpus(manifest.corpus)
