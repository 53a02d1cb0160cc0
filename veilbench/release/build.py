"""Source files to a validated release folder."""

from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from veilbench import __version__
from veilbench.builders.corpus import Corpus, Inputs, PathName
from veilbench.builders.registry import CORPORA, get_corpus
from veilbench.cards.card import card_files
from veilbench.errors import VeilbenchError
from veilbench.release.baselines import read_baselines
from veilbench.release.staging import replacing_release
from veilbench.release.validate import require_valid
from veilbench.results.folder import REFERENCE
from veilbench.storage.manifest import MANIFEST_FILE, Manifest
from veilbench.storage.release import Release, describe_split, write_split


def build(
    corpora: str | Sequence[str] = (),
    out: PathName | None = None,
    *,
    sources: PathName | None = None,
    sample: bool = False,
    seed: int = 0,
    workers: int = 1,
    lock: PathName | None = None,
    results: PathName | None = None,
) -> dict[str, Path]:
    """Write `out/<corpus>` for each corpus (all three by default), and return those folders.

    `out` defaults to `out/release`, or `out/sample` so that samples never replace the real rows.
    A build that fails validation, or is killed, leaves the previous folder whole. Cards quote the
    baselines in the eval folder `results` if those were measured on the same rows.
    """
    names = [corpora] if isinstance(corpora, str) else list(dict.fromkeys(corpora or CORPORA))
    if lock and len(names) > 1:
        raise VeilbenchError("A lock belongs to one corpus. Name that corpus alone with --lock.")
    # Every name and source is checked before the first corpus is written.
    jobs = [
        (
            corpus,
            corpus.inputs(sources=sources, sample=sample, seed=seed, lock=lock, workers=workers),
        )
        for corpus in [get_corpus(name) for name in names]
    ]
    out = out or ("out/sample" if sample else "out/release")
    folders = {corpus.name: Path(out, corpus.name) for corpus, _ in jobs}
    if len(folders) < len(jobs):
        raise VeilbenchError("Two of these corpora share a name, and so a folder. Rename one.")
    for corpus, inputs in tqdm(jobs, "Building", unit="corpus", leave=False, disable=None):
        with replacing_release(folders[corpus.name]) as staged:
            _write(staged, corpus, inputs, Path(results or REFERENCE))
            require_valid(staged, f"{folders[corpus.name]} was not written")
    return folders


def generate_release(corpus: Corpus, inputs: Inputs) -> Release:
    """The rows and their manifest, whose `files` is empty until they are written."""
    generated = corpus.generate(inputs)
    tables = {
        config.name: {split: generated[config.name][split] for split in config.splits}
        for config in corpus.configs
    }
    manifest = Manifest(
        corpus=corpus.name,
        data_version=corpus.data_version(inputs),
        toolkit_version=__version__,
        sample=inputs.sample,
        seed=inputs.seed,
        parameters=dict(corpus.parameters),
        sources=corpus.source_records(inputs),
        lock=corpus.lock_record(inputs),
        default_config=corpus.configs[0].name,
        configs={
            config: {split: describe_split(config, split, table) for split, table in splits.items()}
            for config, splits in tables.items()
        },
        files=(),
    )
    return Release(manifest, tables)


def _write(folder: Path, corpus: Corpus, inputs: Inputs, results: Path) -> None:
    release = generate_release(corpus, inputs)
    manifest = release.manifest
    for config in corpus.configs:
        for _, split, table in release.splits(config.name):
            write_split(folder / manifest.configs[config.name][split].file, config, table)
    baselines = read_baselines(results, manifest)
    extras = card_files(release, corpus.configs, corpus.card(release), baselines)
    if inputs.lock and manifest.lock and manifest.lock.file:
        extras[manifest.lock.file] = inputs.lock.read_bytes()
    files = sorted([*extras, *(split.file for _, _, split in manifest.splits())])
    extras[MANIFEST_FILE] = manifest.model_copy(update={"files": tuple(files)}).to_json().encode()
    for name, content in extras.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
