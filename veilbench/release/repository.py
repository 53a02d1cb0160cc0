"""A dataset repository on the Hub as it stands at one commit."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import HfApi, RepoFile
from huggingface_hub.errors import RemoteEntryNotFoundError
from huggingface_hub.utils.sha import git_hash

from veilbench.storage.manifest import MANIFEST_FILE, Manifest, parse_manifest


@dataclass(frozen=True)
class Repository:
    """The defaults describe one that does not exist yet. `tagged` is the manifest at our tag."""

    files: Mapping[str, RepoFile]
    head: str | None = None
    public: bool = False
    gated: bool = False
    manifest: Manifest | None = None
    has_tag: bool = False
    tagged: Manifest | None = None

    def holds(self, path: str, content: bytes) -> bool:
        if (file := self.files.get(path)) is None:
            return False
        if file.lfs:
            return file.lfs.sha256 == sha256(content).hexdigest()
        return file.blob_id == git_hash(content, "sha256" if len(file.blob_id) == 64 else "sha1")


def look_at(api: HfApi, name: str, tag: str) -> Repository:
    info = api.dataset_info(name)
    tree = api.list_repo_tree(name, recursive=True, revision=info.sha, repo_type="dataset")
    files = {entry.path: entry for entry in tree if isinstance(entry, RepoFile)}
    has_tag = any(ref.name == tag for ref in api.list_repo_refs(name, repo_type="dataset").tags)
    return Repository(
        files=files,
        head=info.sha,
        public=not info.private,
        gated=info.gated == "manual",
        manifest=fetch_manifest(api, name, info.sha) if MANIFEST_FILE in files else None,
        has_tag=has_tag,
        tagged=fetch_manifest(api, name, tag) if has_tag else None,
    )


def fetch_manifest(api: HfApi, name: str, revision: str | None) -> Manifest | None:
    # Not through the shared cache, which answers with an old copy when a request fails.
    with TemporaryDirectory() as cache:
        try:
            path = api.hf_hub_download(
                name, MANIFEST_FILE, repo_type="dataset", revision=revision, cache_dir=cache
            )
        except RemoteEntryNotFoundError:
            return None
        return parse_manifest(Path(path).read_bytes(), f"{MANIFEST_FILE} in {name} on the Hub")
