"""The corpora by name. Each is a folder whose `corpus.py` defines CORPUS."""

from importlib import import_module

from veilbench.builders.corpus import Corpus
from veilbench.errors import unknown_name
from veilbench.storage.manifest import Manifest

CORPORA = ("davidson_obf", "kotox", "oth_homoglyph")


def get_corpus(name: str) -> Corpus:
    if name not in CORPORA:
        raise unknown_name("corpus", name, CORPORA)
    corpus: Corpus = import_module(f"veilbench.builders.{name}.corpus").CORPUS
    return corpus


def corpus_of(manifest: Manifest) -> Corpus:
    """The corpus that a release was built from."""
    return get_corpus(manifest.corpus)
