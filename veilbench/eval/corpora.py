"""Read a corpus of a release, from a folder or the Hub, as any researcher would."""

from pathlib import Path
from typing import Any

from veilbench.errors import VeilbenchError
from veilbench.storage.content_hash import content_hash
from veilbench.storage.manifest import MANIFEST_FILE, parse_manifest, read_manifest


class MissingCorpus(VeilbenchError):
    """The release does not hold this corpus."""


class ReleasedCorpus:
    def __init__(self, release: str, corpus: str) -> None:
        self._loaded: dict[tuple[str, str], Any] = {}
        self._revision: str | None = None
        root = Path(release).resolve()
        if root.is_dir():
            # A folder of corpora is expected, but one corpus's own folder is clear enough.
            folder = root if (root / MANIFEST_FILE).is_file() else root / corpus
            found = read_manifest(folder) if (folder / MANIFEST_FILE).is_file() else None
            if found is None or found.corpus != corpus:
                raise MissingCorpus(
                    f"{release} does not hold the corpus {corpus}. Run `veilbench build {corpus}`."
                )
            self._path, self.manifest = str(folder), found
        else:
            self._path = f"{release}/{corpus}"
            file = _download_manifest(release, self._path)
            self._revision = file.parent.name
            self.manifest = parse_manifest(file.read_bytes(), self._path)

    def rows(self, config: str, split: str) -> Any:
        if (config, split) not in self._loaded:
            self._loaded[config, split] = self._load(config, split)
        return self._loaded[config, split]

    def _load(self, config: str, split: str) -> Any:
        import datasets

        listed = self.manifest.configs.get(config, {}).get(split)
        if listed is None:
            raise VeilbenchError(f"{self._path} has no {config}/{split}. Build it again.")
        datasets.disable_progress_bars()
        rows = datasets.load_dataset(self._path, config, split=split, revision=self._revision)
        if content_hash(rows.data.table) != listed.content_hash:
            raise VeilbenchError(
                f"The rows of {config}/{split} in {self._path} are not those in its manifest. "
                "Run `veilbench validate` on it, or build it again."
            )
        return rows


def _download_manifest(release: str, repository: str) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HFValidationError

    from veilbench.hub_http import httpx

    try:
        return Path(hf_hub_download(repository, MANIFEST_FILE, repo_type="dataset"))
    except HFValidationError as error:
        raise MissingCorpus(
            f"There is no folder {release}. Run `veilbench build --out {release}` first."
        ) from error
    except (OSError, httpx.HTTPError) as error:
        raise MissingCorpus(
            f"There is no folder {release}, and the Hub did not serve the dataset {repository}. "
            "Run `veilbench build` first, or `hf auth login` if the dataset is private."
        ) from error
