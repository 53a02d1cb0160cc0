import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from veilbench import VeilbenchError
from veilbench.builders import sources
from veilbench.storage.manifest import InputFile

NAME = "words/list.txt"


@pytest.fixture
def origin(tmp_path, monkeypatch):
    """A pinned file, served on loopback, and an empty download cache."""
    path = tmp_path / "origin" / NAME
    path.parent.mkdir(parents=True)
    path.write_bytes(b"clown\n")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "origin")
    server = HTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/{NAME}"
    pin = InputFile(name=NAME, sha256=hashlib.sha256(b"clown\n").hexdigest(), url=url)
    monkeypatch.setitem(sources.SOURCES, NAME, pin)
    monkeypatch.setattr(sources.pooch, "os_cache", lambda _: tmp_path / "cache")
    monkeypatch.delenv("VEILBENCH_SOURCES", raising=False)

    def stop():
        server.shutdown()
        server.server_close()

    yield path, stop
    stop()


def test_a_source_is_downloaded_once(origin):
    _, stop = origin
    first = sources.fetch(NAME)
    stop()
    assert sources.fetch(NAME) == first
    assert first.read_bytes() == b"clown\n"


def test_no_network_names_the_remedy(origin):
    _, stop = origin
    stop()
    with pytest.raises(VeilbenchError, match=r"Could not download .*--sources DIR"):
        sources.fetch(NAME)


def test_a_changed_download_is_discarded(origin, tmp_path):
    path, _ = origin
    path.write_bytes(b"jester\n")
    with pytest.raises(VeilbenchError, match="wrong checksum"):
        sources.fetch(NAME)
    assert not list((tmp_path / "cache").rglob("*.txt"))


def test_a_mirror_is_checked_and_never_falls_back(origin, tmp_path, monkeypatch):
    path, _ = origin
    monkeypatch.setenv("VEILBENCH_SOURCES", str(tmp_path / "origin"))
    assert sources.fetch(NAME) == path
    with pytest.raises(VeilbenchError, match="mirror has no"):
        sources.fetch(NAME, tmp_path / "empty")
    path.write_bytes(b"clown\r\n")
    with pytest.raises(VeilbenchError, match=r"wrong checksum.*Replace it"):
        sources.fetch(NAME)
