import os
import subprocess
import sys
import tracemalloc
from contextlib import ExitStack, nullcontext
from pathlib import Path

import pytest

from tests.support.tables import Faulty, obfuscated, read_rows, write_csv
from veilbench import VeilbenchError
from veilbench.files.options import ReadOptions
from veilbench.files.run.job import Job
from veilbench.files.run.pipeline import transform_source
from veilbench.files.run.workers import Workers, cluster_workers, local_workers


@pytest.fixture
def shards(tmp_path, small_batches):
    for part in range(6):
        rows = [[f"you idiot {part}-{row}{' FAULT' * (part == 4)}"] for row in range(10)]
        write_csv(tmp_path / "shards" / f"part-{part}.csv", [["text"], *rows])
    return tmp_path / "shards"


@pytest.fixture
def expected(shards):
    return obfuscated(shards, shards.with_name("expected.csv"))


@pytest.fixture(scope="module")
def scheduler():
    """A real scheduler, and two worker processes that nothing restarts."""
    distributed = pytest.importorskip("distributed")
    root = str(Path(__file__).parents[2])
    with ExitStack() as stack:
        cluster = stack.enter_context(
            distributed.LocalCluster(
                n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", protocol="tcp"
            )
        )
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard"]
        command += ["--dashboard-address=127.0.0.1:0"]
        workers = [subprocess.Popen(command, env=os.environ | {"PYTHONPATH": root}) for _ in "ab"]
        for worker in workers:
            stack.callback(worker.wait)
            stack.callback(worker.kill)
        cluster.wait_for_workers(2, timeout=120)
        yield cluster.scheduler_address, workers


def transform(source, out, workers, job=None):
    job = job or Job(Faulty(source.parent), "obfuscated")
    transform_source(
        str(source), str(out), job, read=ReadOptions(), out_format=None, workers=workers
    )


def rows_in(out):
    paths = sorted(out.iterdir()) if out.is_dir() else [out]
    return [row for path in paths for row in read_rows(path)]


def batches_run(folder):
    """The first text of each batch that was run since the last call."""
    texts = (folder / "seen").read_text().splitlines()
    (folder / "seen").unlink()
    return texts


@pytest.mark.parametrize("name", ["out", "out.csv"])
def test_two_workers_give_the_rows_of_one(tmp_path, shards, expected, name):
    obfuscated(shards, tmp_path / name, "--workers", 2)
    assert len(expected) == 60
    assert rows_in(tmp_path / name) == expected


def test_a_killed_local_worker_is_reported(tmp_path, shards):
    (tmp_path / "die").touch()
    with pytest.raises(VeilbenchError, match="A worker was killed"):
        transform(shards, tmp_path / "out.csv", local_workers(2))
    assert not list(tmp_path.glob("*out*"))


def test_a_folder_can_change_format_and_is_never_replaced(tmp_path, shards, expected, refusal):
    obfuscated(shards, out := tmp_path / "out", "--out-format", "parquet")
    assert sorted(out.iterdir()) == [out / f"part-{part}.parquet" for part in range(6)]
    assert "already exists" in refusal("obfuscate", shards, "--recipe", "en/mixed", "--out", out)
    assert rows_in(out) == expected


@pytest.mark.parametrize("change", ["nothing", "input", "settings"])
def test_a_folder_resumes_only_the_same_job(tmp_path, shards, change):
    (tmp_path / "fail").touch()
    with pytest.raises(VeilbenchError, match=r"part-4\.csv: told to fail"):
        transform(shards, out := tmp_path / "out", nullcontext(Workers()))
    assert not out.exists()
    assert len(batches_run(tmp_path)) == 8

    (tmp_path / "fail").unlink()
    if change == "input":
        write_csv(shards / "part-0.csv", [["text"], *[["new text"]] * 10])
    job = Job(Faulty(tmp_path), "renamed" if change == "settings" else "obfuscated")
    transform(shards, out, nullcontext(Workers()), job)
    assert len(batches_run(tmp_path)) == (4 if change == "nothing" else 12)
    assert len(rows_in(out)) == 60
    assert list(tmp_path.glob("out*")) == [out]


def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch):
    """Keep it above the cluster's tests: tracemalloc would count the scheduler's threads too."""
    monkeypatch.setattr("veilbench.files.batch.BATCH_ROWS", 50)
    peaks = []
    for rows in (1, 500, 5000):
        source = write_csv(tmp_path / "in.csv", [["text", "note"], *[["7", "x" * 500]] * rows])
        tracemalloc.start()
        transform(source, tmp_path / "out.csv", nullcontext(Workers()))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


def test_the_command_runs_on_a_cluster(tmp_path, shards, expected, scheduler):
    assert obfuscated(shards, tmp_path / "out.parquet", "--scheduler", scheduler[0]) == expected


def test_a_worker_with_another_version_is_refused(tmp_path, shards, scheduler):
    job = Job(Faulty(tmp_path), "obfuscated", version="0.1")
    with pytest.raises(VeilbenchError, match="same version on every worker"):
        transform(shards, tmp_path / "out.csv", cluster_workers(scheduler[0]), job)


def test_one_file_resumes_on_a_cluster(tmp_path, shards, expected, scheduler):
    (tmp_path / "fail").touch()
    with pytest.raises(VeilbenchError, match="told to fail"):
        transform(shards, out := tmp_path / "out.csv", cluster_workers(scheduler[0]))
    (tmp_path / "fail").unlink()
    batches_run(tmp_path)
    transform(shards, out, cluster_workers(scheduler[0]))
    assert {text[:11] for text in batches_run(tmp_path)} == {"you idiot 4", "you idiot 5"}
    assert rows_in(out) == expected
    assert list(tmp_path.glob("out*")) == [out]


def test_a_cluster_survives_a_killed_worker(tmp_path, shards, expected, scheduler):
    address, workers = scheduler
    (tmp_path / "die").touch()
    transform(shards, out := tmp_path / "out", cluster_workers(address))
    assert {worker.poll() for worker in workers} == {None, -9}
    assert rows_in(out) == expected
