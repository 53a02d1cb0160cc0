"""Every request of a publication fails in turn."""

from copy import deepcopy
from functools import partial
from unittest.mock import Mock

import pytest

from tests.support.hub import Repository
from tests.support.publishing import files_of
from veilbench.errors import VeilbenchError
from veilbench.release import hub as client
from veilbench.release.publish import publish

NAME = "org/oth_homoglyph"


@pytest.fixture(autouse=True)
def skip_validation(monkeypatch):
    """The same valid folder is published a hundred times here."""
    monkeypatch.setattr("veilbench.release.publish.require_valid", lambda *arguments: None)


@pytest.fixture(params=["first release", "second release"])
def scenario(request, hub, first, second):
    """A function that resets the Hub, one that publishes, the result, and its request count."""
    if request.param == "second release":
        publish(first, "org")
    before = deepcopy((hub.repositories, hub.uploads))

    def reset(fault):
        hub.repositories, hub.uploads = deepcopy(before)
        hub.requests.clear()
        hub.fault = fault

    run = partial(publish, second, "org", public=True, gated=True)
    reset(lambda request: None)
    run()
    assert {"commit", "tag", "upload", "settings"} <= set(hub.writes)
    return reset, run, deepcopy(hub.repositories[NAME]), len(hub.requests)


@pytest.mark.parametrize("fault", ["503", "drop", "lost"])
def test_one_failed_request_is_retried(hub, scenario, fault):
    reset, run, finished, count = scenario
    for failing in range(count):
        reset(lambda request, failing=failing: request.number == failing and fault)
        run()
        assert hub.repositories[NAME] == finished, hub.requests[failing].route


def test_a_run_cut_off_at_any_request_leaves_a_whole_release_and_is_finished_by_a_rerun(
    hub, scenario, monkeypatch
):
    reset, run, finished, count = scenario
    monkeypatch.setattr(client, "ATTEMPTS", 1)
    *_, old, new = finished.commits.values()
    for last in range(count):
        faults = ["", "lost", "503"]
        reset(lambda r, last=last, f=faults: f[(r.number >= last) + (r.number > last)])
        with pytest.raises(VeilbenchError, match="run the same command again"):
            run()
        repository = hub.repositories.get(NAME, Repository())
        assert repository.files in (old, new)
        assert repository.private or (repository.gated and repository.tags == finished.tags)
        hub.fault = lambda request: None
        run()
        assert hub.repositories[NAME] == finished, hub.requests[last].route


def test_retries_end_and_no_request_waits_for_ever(hub, first, monkeypatch):
    timeouts = []
    hub.fault = lambda request: timeouts.append(client.get_session().timeout.read) or "503"
    with pytest.raises(VeilbenchError, match="failed 5 times"):
        publish(first, "org")
    assert timeouts == [client.SILENCE_SECONDS] * 5
    assert client.get_session().timeout.read is None


def test_a_transfer_that_fails_with_a_built_in_error_is_retried(hub):
    attempt = Mock(side_effect=[ConnectionError(), TimeoutError(), "done"])
    assert client.with_retries(NAME, attempt) == "done"


def test_offline_mode_is_reported_at_once(hub, first, monkeypatch, caplog):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(OSError, match="HF_HUB_OFFLINE"):
        publish(first, "org")
    assert "trying again" not in caplog.text


@pytest.mark.parametrize(
    ("existing", "route"),
    [(False, "create"), (False, "commit"), (True, "refs"), (True, "preupload"), (True, "commit")],
)
def test_a_concurrent_publisher_is_refused_not_overwritten(hub, first, second, existing, route):
    if existing:
        hub.repositories[NAME] = Repository()

    def rival(request):
        if request.route == route:
            hub.fault = lambda request: None
            hub.repositories.setdefault(NAME, Repository()).commit(files_of(first))

    hub.fault = rival
    with pytest.raises(VeilbenchError, match="Someone else committed"):
        publish(second, "org")
    assert hub.repositories[NAME].files.items() >= files_of(first).items()
    assert len(hub.repositories[NAME].commits) == 2
    assert hub.repositories[NAME].tags == {}


def test_any_commit_during_a_first_release_is_a_conflict(hub, first):
    def rival(request):
        if request.route == "commit":
            hub.fault = lambda request: None
            hub.repositories[NAME].commit({"README.md": b"theirs"})

    hub.fault = rival
    with pytest.raises(VeilbenchError, match="Someone else committed"):
        publish(first, "org")
    assert hub.repositories[NAME].files["README.md"] == b"theirs"


def test_the_tag_goes_on_our_commit_though_another_follows_it(hub, first):
    def rival(request):
        if request.route == "tag":
            hub.repositories[NAME].commit({"manifest.json": None})

    hub.fault = rival
    publish(first, "org")
    _, ours, _ = hub.repositories[NAME].commits
    assert hub.repositories[NAME].tags == {"v1.0.0": ours}
