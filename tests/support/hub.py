"""A stand-in for the Hugging Face Hub on 127.0.0.1, which the real clients talk to.

It keeps what publishing relies on: commits are atomic and checked against their parent, tags do
not move, and private or gated repositories need a token.
"""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatch
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
import yaml

WRITE_TOKEN = "hf_writeSecret"
READ_TOKEN = "hf_readSecret"
# A fine-grained token does not say what it may do until a request is refused.
NARROW_TOKEN = "hf_narrowSecret"
ROLES = {WRITE_TOKEN: "write", READ_TOKEN: "read", NARROW_TOKEN: "fineGrained"}
LARGE = (".parquet", ".png")


class Refusal(Exception):
    def __init__(self, status, message, code=None, headers=(), **body):
        headers = {"X-Error-Message": message, **dict(headers)}
        if code:
            headers["X-Error-Code"] = code
        self.answer = Answer(json.dumps({"error": message, **body}).encode(), status, headers)


@dataclass
class Answer:
    body: bytes
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Repository:
    private: bool = True
    gated: object = False
    commits: dict = field(default_factory=dict)
    tags: dict = field(default_factory=dict)
    branches: dict = field(default_factory=dict)

    def __post_init__(self):
        if not self.commits:
            self.commit({".gitattributes": b"*.parquet filter=lfs\n"})

    @property
    def head(self):
        return self.branches["main"]

    @property
    def files(self):
        return self.commits[self.head] if self.commits else {}

    def commit(self, changes, branch="main"):
        """Add a commit. A file whose content is None is deleted."""
        before = self.commits.get(self.branches.get(branch), {})
        files = {path: data for path, data in (before | changes).items() if data is not None}
        listing = [len(self.commits), *((path, _blob_id(data)) for path, data in files.items())]
        self.branches[branch] = hashlib.sha1(repr(listing).encode()).hexdigest()
        self.commits[self.branches[branch]] = files
        return self.branches[branch]

    def resolve(self, revision):
        commit = (self.branches | self.tags).get(revision or "main", revision)
        if commit not in self.commits:
            raise Refusal(404, f"Invalid rev id: {revision}", "RevisionNotFound")
        return commit


def _blob_id(data):
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


def _oid(path, data):
    return hashlib.sha256(data).hexdigest() if path.endswith(LARGE) else _blob_id(data)


def _entry(path, data):
    entry = {"type": "file", "path": path, "size": len(data), "oid": _blob_id(data)}
    if path.endswith(LARGE):
        # As on the Hub, git holds only a pointer, so the blob's id says nothing of the content.
        oid = _oid(path, data)
        entry["oid"] = _blob_id(oid.encode())
        entry["lfs"] = {"oid": oid, "sha256": oid, "size": len(data), "pointerSize": 130}
    return entry


def _entries(files):
    folders = {path[:end] for path in files for end, mark in enumerate(path) if mark == "/"}
    entries = {path: {"type": "directory", "path": path, "oid": "0" * 40} for path in folders}
    return dict(sorted((entries | {path: _entry(path, files[path]) for path in files}).items()))


def _card_data(card):
    return yaml.safe_load(card.split("---\n")[1]) if card.startswith("---\n") else {}


class Hub:
    """The Hub's state and routes.

    `fault(request)` may return "503", "drop" or an Answer (the request has no effect), or "lost"
    (it takes effect, and the connection drops before the answer). With `xet`, a listing gives a
    large file no LFS hash.
    """

    def __init__(self):
        self.url = None
        self.repositories = {}
        self.uploads = {}
        self.requests = []
        self.fault = lambda request: None
        self.xet = False
        self._lock = threading.Lock()

    @property
    def writes(self):
        """The requests so far that change something, or send a file."""
        changing = ("create", "commit", "branch", "tag", "settings", "upload")
        return [request.route for request in self.requests if request.route in changing]

    def answer(self, request):
        """The answer, or None to drop the connection."""
        request.route, arguments = next(
            (
                (route, {name: part and unquote(part) for name, part in found.groupdict().items()})
                for route, methods, pattern in ROUTES
                if request.method in methods and (found := re.fullmatch(pattern, request.path))
            ),
            ("unknown", {}),
        )
        with self._lock:
            request.number = len(self.requests)
            self.requests.append(request)
            fault = self.fault(request)
            if fault == "503":
                return Answer(b"<html>Service Unavailable</html>", 503)
            if isinstance(fault, Answer):
                return fault
            if fault == "drop":
                return None
            try:
                if "name" in arguments:
                    arguments["repository"] = self._repository(request, arguments.pop("name"))
                result = getattr(self, f"_{request.route}")(request, **arguments)
            except Refusal as refusal:
                result = refusal.answer
        if fault == "lost":
            return None
        return result if isinstance(result, Answer) else Answer(json.dumps(result).encode())

    def _repository(self, request, name):
        request.name = name
        repository = self.repositories.get(name)
        if repository is None or (repository.private and not request.role):
            raise Refusal(404 if request.role else 401, "Repository not found", "RepoNotFound")
        return repository

    def _require_write(self, request):
        if request.role != "write":
            raise Refusal(403 if request.role else 401, "You don't have the rights to do that")

    def _unknown(self, request):
        raise Refusal(404, f"No route for {request.method} {request.path}")

    def _whoami(self, request):
        if not request.role:
            raise Refusal(401, "Invalid credentials in Authorization header")
        return {"name": "maintainer", "auth": {"accessToken": {"role": request.role}}}

    def _validate_yaml(self, request):
        try:
            _card_data(json.loads(request.body)["content"])
        except yaml.YAMLError:
            raise Refusal(400, "Invalid YAML", errors=[{"message": "Invalid YAML"}]) from None
        return {"errors": [], "warnings": []}

    def _create(self, request):
        self._require_write(request)
        asked = json.loads(request.body)
        name = f"{asked['organization']}/{asked['name']}"
        url = f"{self.url}/datasets/{name}"
        if name in self.repositories:
            raise Refusal(409, "You already created this dataset repo", url=url)
        self.repositories[name] = Repository(
            private=asked.get("private") or asked.get("visibility") == "private"
        )
        return {"url": url}

    def _settings(self, request, repository):
        self._require_write(request)
        asked = json.loads(request.body)
        repository.gated = asked.get("gated", repository.gated)
        if "visibility" in asked:
            repository.private = asked["visibility"] == "private"
        return asked

    def _info(self, request, repository, revision):
        commit = repository.resolve(revision)
        files = repository.commits[commit]
        return {
            "id": request.name,
            "sha": commit,
            "private": repository.private,
            "gated": repository.gated,
            "cardData": _card_data(files.get("README.md", b"").decode()),
            "siblings": [{"rfilename": path} for path in files],
        }

    def _refs(self, request, repository):
        def listed(kind, commits):
            return [
                {"name": name, "ref": f"refs/{kind}/{name}", "targetCommit": commit}
                for name, commit in commits.items()
            ]

        branches = listed("heads", repository.branches)
        return {"branches": branches, "tags": listed("tags", repository.tags), "converts": []}

    def _tree(self, request, repository, revision, path):
        entries = _entries(repository.commits[repository.resolve(revision)])
        if path and entries.get(path, {}).get("type") != "directory":
            raise Refusal(404, f"{path} does not exist", "EntryNotFound")
        for entry in entries.values():
            if self.xet and (lfs := entry.pop("lfs", None)):
                entry["xetHash"] = lfs["oid"][::-1]
        prefix = f"{path}/" if path else ""
        recursive = request.query.get("recursive", [""])[0].lower() == "true"
        return [
            entry
            for name, entry in entries.items()
            if name.startswith(prefix) and (recursive or "/" not in name.removeprefix(prefix))
        ]

    def _paths_info(self, request, repository, revision):
        entries = _entries(repository.commits[repository.resolve(revision)])
        paths = parse_qs(request.body.decode()).get("paths", [])
        return [entries[path] for path in paths if path in entries]

    def _preupload(self, request, repository, revision):
        self._require_write(request)
        files = repository.commits[repository.resolve(revision)]
        asked = json.loads(request.body)
        paths = [file["path"] for file in asked["files"]]
        ignored = (asked.get("gitIgnore") or files.get(".gitignore", b"").decode()).split()
        return {
            "files": [
                {
                    "path": path,
                    "uploadMode": "lfs" if path.endswith(LARGE) else "regular",
                    "shouldIgnore": any(fnmatch(path, pattern) for pattern in ignored),
                    "oid": _oid(path, files[path]) if path in files else None,
                }
                for path in paths
            ]
        }

    def _batch(self, request, repository):
        self._require_write(request)
        objects = json.loads(request.body)["objects"]
        for item in objects:
            if item["oid"] not in self.uploads:
                item["actions"] = {"upload": {"href": f"{self.url}/upload/{item['oid']}"}}
        return {"transfer": "basic", "objects": objects}

    def _upload(self, request, oid):
        if hashlib.sha256(request.body).hexdigest() != oid:
            raise Refusal(400, "The upload does not match its checksum")
        self.uploads[oid] = request.body
        return {}

    def _commit(self, request, repository, revision):
        self._require_write(request)
        header, *operations = map(json.loads, request.body.splitlines())
        head = repository.resolve(revision)
        if header["value"].get("parentCommit", head) != head:
            raise Refusal(412, "A commit has happened since. Please refresh and try again.")
        changes = {}
        for operation in operations:
            kind, value = operation["key"], operation["value"]
            if kind == "file":
                changes[value["path"]] = base64.b64decode(value["content"])
            elif kind == "lfsFile" and value["oid"] in self.uploads:
                changes[value["path"]] = self.uploads[value["oid"]]
            elif kind == "deletedFile" and value["path"] in repository.commits[head]:
                changes[value["path"]] = None
            else:
                raise Refusal(404, "A file with this name doesn't exist", "EntryNotFound")
        commit = repository.commit(changes, revision)
        url = f"{self.url}/datasets/{request.name}/commit/{commit}"
        return {"commitOid": commit, "commitUrl": url}

    def _branch(self, request, repository, revision):
        self._require_write(request)
        if revision in repository.branches:
            raise Refusal(409, "Reference already exists")
        start = json.loads(request.body or "{}").get("startingPoint")
        repository.branches[revision] = repository.resolve(start)
        return {}

    def _tag(self, request, repository, revision):
        self._require_write(request)
        tag = json.loads(request.body)["tag"]
        if tag in repository.tags:
            raise Refusal(409, "Tag reference exists already")
        repository.tags[tag] = repository.resolve(revision)
        return {}

    def _download(self, request, repository, revision, path):
        if repository.gated and not request.role and path != "README.md":
            raise Refusal(401, "Access to this dataset is restricted", "GatedRepo")
        commit = repository.resolve(revision)
        headers = {"X-Repo-Commit": commit}
        if (data := repository.commits[commit].get(path)) is None:
            raise Refusal(404, "Entry not found", "EntryNotFound", headers)
        headers |= {"ETag": f'"{_oid(path, data)}"', "Accept-Ranges": "bytes"}
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("Range", "")):
            first, last = int(wanted[1]), min(int(wanted[2] or len(data)), len(data) - 1)
            headers["Content-Range"] = f"bytes {first}-{last}/{len(data)}"
            return Answer(data[first : last + 1], 206, headers)
        return Answer(data, 200, headers)


_NAME = r"(?P<name>[^/]+/[^/]+)"
_API = rf"/api/datasets/{_NAME}"
_REVISION = r"(?P<revision>[^/]+)"
ROUTES = [
    ("whoami", "GET", "/api/whoami-v2"),
    ("validate_yaml", "POST", "/api/validate-yaml"),
    ("create", "POST", "/api/repos/create"),
    ("settings", "PUT", f"{_API}/settings"),
    ("info", "GET", f"{_API}(?:/revision/{_REVISION})?"),
    ("refs", "GET", f"{_API}/refs"),
    ("tree", "GET", f"{_API}/tree/{_REVISION}(?:/(?P<path>.*))?"),
    ("paths_info", "POST", f"{_API}/paths-info/{_REVISION}"),
    ("preupload", "POST", f"{_API}/preupload/{_REVISION}"),
    ("commit", "POST", f"{_API}/commit/{_REVISION}"),
    ("branch", "POST", f"{_API}/branch/{_REVISION}"),
    ("tag", "POST", f"{_API}/tag/{_REVISION}"),
    ("batch", "POST", rf"/datasets/{_NAME}\.git/info/lfs/objects/batch"),
    ("upload", "PUT", "/upload/(?P<oid>.+)"),
    ("download", "GET HEAD", f"/datasets/{_NAME}/resolve/{_REVISION}/(?P<path>.+)"),
]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        url = urlsplit(self.path)
        answer = self.server.hub.answer(
            SimpleNamespace(
                method=self.command,
                path=url.path,
                query=parse_qs(url.query),
                headers=self.headers,
                role=ROLES.get(self.headers.get("Authorization", "").removeprefix("Bearer ")),
                body=self.rfile.read(int(self.headers.get("Content-Length", 0))),
            )
        )
        if answer is None:
            self.close_connection = True
            return
        self.send_response(answer.status)
        for name, value in {"Content-Length": len(answer.body), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(answer.body)

    do_GET = do_HEAD = do_POST = do_PUT = respond

    def log_message(self, *arguments):
        pass


@contextmanager
def running_hub(cache):
    """Serve a Hub, and point this process's clients and its children's at it, with a write token.

    The clients read their settings at import, so they are patched as well as the environment.
    Waits between retries are skipped, and a request for any other host fails before it is sent.
    """
    import datasets
    import huggingface_hub
    from huggingface_hub import constants, file_download, hf_api
    from huggingface_hub.utils import _http

    from veilbench.release import hub as our_client

    hub = Hub()
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.hub = hub
    hub.url = url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def stay_here(request):
        assert str(request.url).startswith(f"{url}/"), f"a request left for {request.url}"

    def client():
        hooks = {"request": [_http.hf_request_event_hook, stay_here]}
        return our_client.httpx.Client(event_hooks=hooks, trust_env=False, timeout=None)

    no_waiting = SimpleNamespace(sleep=lambda seconds: None)
    environment = {
        "HF_ENDPOINT": url,
        "HF_TOKEN": WRITE_TOKEN,
        "HF_HOME": str(cache),
        "HF_HUB_CACHE": str(cache / "hub"),
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_DISABLE_XET": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "HF_UPDATE_DOWNLOAD_COUNTS": "0",
    }
    settings = {
        constants: {
            "ENDPOINT": url,
            "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(cache / "hub"),
            "HF_TOKEN_PATH": str(cache / "token"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_XET": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
        },
        datasets.config: {
            "HF_ENDPOINT": url,
            "HUB_DATASETS_URL": url + "/datasets/{repo_id}/resolve/{revision}/{path}",
            "HF_DATASETS_CACHE": cache / "datasets",
            "DOWNLOADED_DATASETS_PATH": cache / "downloads",
            "HF_HUB_OFFLINE": False,
            "HF_UPDATE_DOWNLOAD_COUNTS": False,
            "USE_PARQUET_EXPORT": False,
        },
        hf_api.api: {"endpoint": url},
        _http: {"time": no_waiting},
        file_download: {"time": no_waiting},
        our_client: {"FIRST_WAIT_SECONDS": 0},
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        for owner, values in settings.items():
            for name, value in values.items():
                patch.setattr(owner, name, value)
        huggingface_hub.set_client_factory(client)
        try:
            yield hub
        finally:
            huggingface_hub.set_client_factory(_http.default_client_factory)
            huggingface_hub.HfFileSystem.clear_instance_cache()
            server.shutdown()
            server.server_close()
