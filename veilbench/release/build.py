"""Source files to a validated release folder."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from tqdm import tqdm

from veilbench import __version__
from veilbench.builders.corpus import Corpus, Inputs, PathName
from veilbench.builders.registry import CORPORA, get_corpus
from veilbench.cards.card import card_files
from veilbench.cards.loading import CARD_FILE
from veilbench.errors import VeilbenchError
from veilbench.release.baselines import read_baselines
from veilbench.release.card_edits import keep_edits, paragraph_hashes
from veilbench.release.staging import replacing_release
from veilbench.release.validate import require_valid
from veilbench.release.versioning import version_of
from veilbench.results.folder import REFERENCE
from veilbench.storage.locks import lock_bytes
from veilbench.storage.manifest import MANIFEST_FILE, Lock, Manifest, read_manifest
from veilbench.storage.release import Release, describe_split, write_split

logger = logging.getLogger(__name__)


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
    """Write `out/<corpus>` for each corpus (all built-in ones by default); return the folders.

    `out` defaults to `out/release`, or `out/sample` for samples, which never replace real rows.
    A build that fails validation, or is killed, leaves the previous folder whole. Cards quote the
    baselines in the eval folder `results`, by default the reference results, if those were
    measured on the same rows.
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
    if sample:
        _refuse_to_replace_real_rows(folders.values())
    for corpus, inputs in tqdm(jobs, "Building", unit="corpus", leave=False, disable=None):
        folder = folders[corpus.name]
        with replacing_release(folder) as staged:
            manifest = _write(staged, corpus, inputs, Path(results or REFERENCE))
            keep_edits(folder, staged)
            require_valid(staged, f"{folder} was not written")
            _warn_of_reused_version(folder, manifest)
    return folders


def generate_release(corpus: Corpus, inputs: Inputs, lock: Lock | None = None) -> Release:
    """The rows and their manifest, whose `files` is empty until they are written.

    `lock` is a stored release's record of `inputs.lock`, to be named as that release names it.
    """
    generated = corpus.generate(inputs)
    tables = {
        config.name: {split: generated[config.name][split] for split in config.splits}
        for config in corpus.configs
    }
    manifest = Manifest(
        corpus=corpus.name,
        data_version=corpus.version,
        toolkit_version=__version__,
        sample=inputs.sample,
        seed=inputs.seed,
        parameters=dict(corpus.parameters),
        sources=corpus.source_records(inputs),
        lock=lock or corpus.lock_record(inputs),
        default_config=corpus.configs[0].name,
        configs={
            config: {split: describe_split(config, split, table) for split, table in splits.items()}
            for config, splits in tables.items()
        },
        files=(),
    )
    version = version_of(corpus, inputs, manifest.lock, manifest.content_hashes())
    return Release(manifest.model_copy(update={"data_version": version}), tables)


def _refuse_to_replace_real_rows(folders: Iterable[Path]) -> None:
    for folder in folders:
        if (folder / MANIFEST_FILE).is_file() and not read_manifest(folder).sample:
            raise VeilbenchError(
                f"{folder} holds a real release, which a sample would replace. "
                "Choose another --out, or delete it first."
            )


def _warn_of_reused_version(folder: Path, new: Manifest) -> None:
    """A user's corpus has no pins, so its version is theirs to raise."""
    if (folder / MANIFEST_FILE).is_file():
        old = read_manifest(folder)
        if old.data_version == new.data_version and old.content_hashes() != new.content_hashes():
            logger.warning(
                "%s held other rows under version %s. If anyone has those, raise `version`.",
                folder,
                old.data_version,
            )


def _write(folder: Path, corpus: Corpus, inputs: Inputs, results: Path) -> Manifest:
    release = generate_release(corpus, inputs)
    manifest = release.manifest
    for config in corpus.configs:
        for _, split, table in release.splits(config.name):
            write_split(folder / manifest.configs[config.name][split].file, config, table)
    card = corpus.card(release)
    baselines = read_baselines(results, manifest, card.baselines)
    extras = card_files(release, corpus.configs, card, baselines)
    if inputs.lock and manifest.lock and manifest.lock.file:
        extras[manifest.lock.file] = lock_bytes(inputs.lock)
    written = {
        "files": tuple(sorted([*extras, *(split.file for _, _, split in manifest.splits())])),
        "card_paragraphs": paragraph_hashes(extras[CARD_FILE].decode()),
    }
    extras[MANIFEST_FILE] = manifest.model_copy(update=written).to_json().encode()
    for name, content in extras.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return manifest
