"""Run a command that builds and publishes every real corpus, against a stand-in for the Hub.

Usage: check_release.py ENVIRONMENT COMMAND...
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.hub import running_hub
from veilbench.builders.registry import CORPORA, get_corpus
from veilbench.storage.manifest import parse_manifest

LOAD = """
import datasets

datasets.config.USE_PARQUET_EXPORT = False
assert len(datasets.load_dataset("org/kotox", "hard")["test"]) == 230
assert len(datasets.load_dataset("out/release/human_obf", "de")["test"])
"""

environment, *command = sys.argv[1:]
with TemporaryDirectory() as cache, running_hub(Path(cache)) as hub:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    subprocess.run([Path(environment, "bin/python"), "-c", LOAD], check=True)
    for corpus in map(get_corpus, CORPORA):
        repository = hub.repositories[f"org/{corpus.name}"]
        manifest = parse_manifest(repository.files["manifest.json"], corpus.name)
        assert manifest.content_hashes() == corpus.pinned_hashes()[corpus.version], corpus.name
        assert repository.private
        assert repository.tags == {f"v{corpus.version}": repository.head}
        assert b"## Baselines" in repository.files["README.md"], corpus.name
print("Every corpus has its pinned rows and its baselines, and loads once published.")
