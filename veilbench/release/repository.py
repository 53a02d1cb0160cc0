"""A dataset repository on the Hub as it stands at one commit."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha1, sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import HfApi
from huggingface_hub.errors import RemoteEntryNotFoundError
from huggingface_hub.hf_api import RepoFile

from veilbench.storage.manifest import MANIFEST_FILE, Manifest, parse_manifest

MAIN = "main"


@dataclass(frozen=True)
class Repository:
    """The defaults describe one that does not exist yet.

    `head`, `files` and `manifest` are those of `branch`, or of `main` while that branch is still
    to be made from it. `unchanged` names the files that equal ours. `tagged` is the manifest at
    our tag.
    """

    branch: str = MAIN
    branches: frozenset[str] = frozenset()
    files: frozenset[str] = frozenset()
    unchanged: frozenset[str] = frozenset()
    head: str | None = None
    public: bool = False
    gated: bool = False
    manifest: Manifest | None = None
    has_tag: bool = False
    tagged: Manifest | None = None

    @property
    def is_empty(self) -> bool:
        """The Hub starts a new repository with a commit of its own."""
        return self.files <= {".gitattributes"}


def look_at(api: HfApi, name: str, branch: str, tag: str, ours: Mapping[str, bytes]) -> Repository:
    info = api.dataset_info(name)
    refs = api.list_repo_refs(name, repo_type="dataset")
    heads = {ref.name: ref.target_commit for ref in refs.branches} | {MAIN: info.sha}
    head = heads.get(branch, info.sha)
    tree = api.list_repo_tree(name, recursive=True, revision=head, repo_type="dataset")
    files = {entry.path: entry for entry in tree if isinstance(entry, RepoFile)}
    has_tag = any(ref.name == tag for ref in refs.tags)

    def holds(file: RepoFile, content: bytes) -> bool:
        if file.lfs:
            return file.lfs.sha256 == sha256(content).hexdigest()
        if file.blob_id == _blob_id(content, like=file.blob_id):
            return True
        # A file stored by Xet may be listed with no hash of its content, only that of a pointer.
        by_xet = bool(file.xet_hash) and file.size == len(content)
        return by_xet and _download(api, name, file.path, head) == content

    return Repository(
        branch=branch,
        branches=frozenset(heads),
        files=frozenset(files),
        unchanged=frozenset(p for p in files.keys() & ours.keys() if holds(files[p], ours[p])),
        head=head,
        public=not info.private,
        gated=info.gated == "manual",
        manifest=fetch_manifest(api, name, head) if MANIFEST_FILE in files else None,
        has_tag=has_tag,
        tagged=fetch_manifest(api, name, tag) if has_tag else None,
    )


def fetch_manifest(api: HfApi, name: str, revision: str | None) -> Manifest | None:
    try:
        content = _download(api, name, MANIFEST_FILE, revision)
    except RemoteEntryNotFoundError:
        return None
    return parse_manifest(content, f"{MANIFEST_FILE} in {name} on the Hub")


def _download(api: HfApi, name: str, path: str, revision: str | None) -> bytes:
    # Not through the shared cache, which answers with an old copy when a request fails.
    with TemporaryDirectory() as cache:
        saved = api.hf_hub_download(
            name, path, repo_type="dataset", revision=revision, cache_dir=cache
        )
        return Path(saved).read_bytes()


def _blob_id(content: bytes, like: str) -> str:
    """Git's name for a file, in a repository that uses SHA-1 or in one that uses SHA-256."""
    algorithm = sha256 if len(like) == 64 else sha1
    return algorithm(b"blob %d\0" % len(content) + content).hexdigest()
