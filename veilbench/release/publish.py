"""Publish a built corpus: one commit, guarded by its parent, then a version tag.

Each attempt looks at the repository and does only the steps that are still missing. So a retry,
or a rerun after a kill, finishes the job, even if a commit landed without an answer.

A variant, such as `1.0.0+seed7`, has a branch of that name, since `main` is what everyone loads.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, RepositoryNotFoundError
from packaging.version import InvalidVersion, Version

from veilbench.cards.harness import HARNESS_FOLDER, published_task
from veilbench.cards.licences import licence_fault
from veilbench.cards.loading import CARD_FILE
from veilbench.cards.snippet import published_card
from veilbench.errors import VeilbenchError
from veilbench.release.hub import LOG_IN, LostRace, with_retries
from veilbench.release.integrity import card_metadata
from veilbench.release.repository import MAIN, Repository, look_at
from veilbench.release.validate import require_valid
from veilbench.storage.manifest import MANIFEST_FILE, Manifest, read_manifest

_CONFLICT_STATUSES = (409, 412)


@dataclass(frozen=True)
class Plan:
    """What separates a repository from the release. `foreign` is the part of `replace` that no
    earlier release of ours wrote, such as the README of a repository made on the website."""

    repository: str
    tag: str
    branch: str
    create: bool
    create_branch: str | None
    gate: bool
    add: tuple[str, ...]
    replace: tuple[str, ...]
    foreign: tuple[str, ...]
    delete: tuple[str, ...]
    create_tag: bool
    make_public: bool
    already_public: bool

    @property
    def commits(self) -> bool:
        return bool(self.add or self.replace or self.delete)

    @property
    def changes_anything(self) -> bool:
        steps = (self.commits, self.gate, self.create_branch, self.create_tag, self.make_public)
        return any(steps)


def publish(
    folder: Path,
    org: str,
    *,
    public: bool = False,
    gated: bool = False,
    to_main: bool = False,
    dry_run: bool = False,
) -> Plan:
    """Bring `org/<corpus>` to the release in `folder`, and return what that took (or would).

    A variant moves `main` only with `to_main`, or if `main` is empty or holds that very variant.
    """
    manifest = read_manifest(folder)
    if manifest.sample:
        raise VeilbenchError(
            f"{folder} is a sample, and samples are never published. Build it without --sample."
        )
    if not get_token():
        raise VeilbenchError(f"Publishing needs a Hugging Face token with write access. {LOG_IN}")
    require_valid(folder, "nothing was published")
    _require_known_licence(folder)
    name = f"{org}/{manifest.corpus}"
    files = {path: (folder / path).read_bytes() for path in (*manifest.files, MANIFEST_FILE)}
    if read_manifest(folder) != manifest:
        raise VeilbenchError(f"{folder} was rebuilt while it was being checked. Publish it again.")
    files[CARD_FILE] = published_card(files[CARD_FILE], manifest, name)
    for path in files:
        if path.startswith(f"{HARNESS_FOLDER}/"):
            files[path] = published_task(files[path], manifest, name)

    publication = _Publication(HfApi(), name, manifest, files, public, gated, to_main)
    start = with_retries(name, publication.first_look)
    plan = publication.plan(start)
    if plan.changes_anything and not dry_run:
        with_retries(name, lambda: publication.finish(start))
    return plan


def _require_known_licence(folder: Path) -> None:
    named = card_metadata(folder).get("license", [])
    for licence in named if isinstance(named, list) else [named]:
        if fault := licence_fault(licence):
            raise VeilbenchError(f"{fault} Nothing was uploaded.")


@dataclass(frozen=True)
class _Publication:
    api: HfApi
    name: str
    manifest: Manifest
    files: Mapping[str, bytes]
    public: bool
    gated: bool
    to_main: bool

    @property
    def tag(self) -> str:
        return f"v{self.manifest.data_version}"

    def first_look(self) -> Repository:
        if self.api.whoami().get("auth", {}).get("accessToken", {}).get("role") == "read":
            raise VeilbenchError(
                f"The Hugging Face token is read-only; publishing needs write access. {LOG_IN}"
            )
        try:
            main = self._look_at(MAIN)
        except RepositoryNotFoundError:
            return Repository()
        version = self.manifest.data_version
        is_ours = main.is_empty or (main.manifest and main.manifest.data_version == version)
        if self.to_main or is_ours or not self.manifest.is_variant:
            return main
        return self._look_at(version)

    def _look_at(self, branch: str) -> Repository:
        return look_at(self.api, self.name, branch, self.tag, self.files)

    def plan(self, now: Repository) -> Plan:
        self._refuse_if_unsafe(now)
        earlier = {*now.manifest.files, MANIFEST_FILE} if now.manifest else set()
        changed = sorted(self.files.keys() - now.unchanged)
        replace = tuple(path for path in changed if path in now.files)
        version = self.manifest.data_version
        lacks_branch = self.manifest.is_variant and version not in now.branches
        return Plan(
            repository=self.name,
            tag=self.tag,
            branch=now.branch,
            create=now.head is None,
            create_branch=version if lacks_branch else None,
            gate=self.gated and not now.gated,
            add=tuple(path for path in changed if path not in now.files),
            replace=replace,
            foreign=tuple(path for path in replace if path not in earlier),
            delete=tuple(sorted((earlier & now.files) - self.files.keys())),
            create_tag=not now.has_tag,
            make_public=self.public and not now.public,
            already_public=now.public,
        )

    def finish(self, start: Repository) -> None:
        if start.head is None:
            # Private at first in every case: nobody sees it empty, untagged or not yet gated.
            self.api.create_repo(self.name, repo_type="dataset", private=True, exist_ok=True)
        now = self._look_at(start.branch)
        moved = now.head != start.head if start.head else not now.is_empty
        if moved and now.unchanged != self.files.keys():
            raise VeilbenchError(
                f"Someone else committed to {self.name} while this release was being published, "
                "and their commit was left as it is. See what this release would change with "
                "--dry-run, then publish again."
            )
        try:
            self._apply(self.plan(now), now.head)
        except HfHubHTTPError as error:
            if error.response.status_code in _CONFLICT_STATUSES:
                raise LostRace(error.server_message) from error
            raise

    def _apply(self, plan: Plan, head: str | None) -> None:
        if plan.gate:
            self.api.update_repo_settings(self.name, gated="manual", repo_type="dataset")
        if plan.commits and plan.branch == MAIN:
            head = self._commit(plan, head)
        if plan.create_branch:
            self.api.create_branch(
                self.name, branch=plan.create_branch, revision=head, repo_type="dataset"
            )
        if plan.commits and plan.branch != MAIN:
            head = self._commit(plan, head)
        if plan.create_tag:
            self.api.create_tag(self.name, tag=self.tag, revision=head, repo_type="dataset")
        if plan.make_public:
            self.api.update_repo_settings(self.name, private=False, repo_type="dataset")

    def _commit(self, plan: Plan, parent: str | None) -> str:
        adds = [CommitOperationAdd(path, self.files[path]) for path in (*plan.add, *plan.replace)]
        # Otherwise a .gitignore in the repository would silently drop files from the commit.
        self.api.preupload_lfs_files(
            self.name,
            adds,
            repo_type="dataset",
            revision=plan.branch,
            gitignore_content="#",
            free_memory=False,
        )
        return self.api.create_commit(
            self.name,
            [*adds, *(CommitOperationDelete(path, is_folder=False) for path in plan.delete)],
            commit_message=f"{'Release' if plan.create_tag else 'Update'} {self.tag}",
            commit_description=f"Built by veilbench {self.manifest.toolkit_version}.",
            revision=plan.branch,
            parent_commit=parent,
            repo_type="dataset",
        ).oid

    def _refuse_if_unsafe(self, now: Repository) -> None:
        version = self.manifest.data_version
        if now.public and not self.public:
            raise VeilbenchError(
                f"{self.name} is already public, so this release would be public too. Pass "
                "--public (PUBLIC=1 with make) to confirm, or make the repository private first."
            )
        if now.has_tag and now.tagged is None:
            raise VeilbenchError(
                f"{self.name} has a tag {self.tag} that veilbench did not make, and a tag is "
                "never moved. Raise the data version, or publish under another organisation."
            )
        # The head counts too: whoever committed it may be about to tag it.
        on_head = now.manifest if now.manifest and now.manifest.data_version == version else None
        for published in filter(None, (now.tagged, on_head)):
            differing = published.content_hashes().items() ^ self.manifest.content_hashes().items()
            if differing:
                splits = ", ".join(sorted({split for split, _ in differing}))
                raise VeilbenchError(
                    f"{self.name} already has version {version} with other rows ({splits}), and "
                    "a published version never changes. Nothing was uploaded. Raise the data "
                    "version and build again; `veilbench diff` shows the rows."
                )
        if now.branch == MAIN and now.manifest and _is_older(self.manifest, now.manifest):
            raise VeilbenchError(
                f"{self.name} is at version {now.manifest.data_version}; publishing {version} "
                "would take everyone who loads it back to older rows. Publish a newer version."
            )


def _is_older(ours: Manifest, theirs: Manifest) -> bool:
    """Builds of one version with different seeds or locks are neither older nor newer."""
    try:
        return Version(ours.base_version) < Version(theirs.base_version)
    except InvalidVersion:
        return False
