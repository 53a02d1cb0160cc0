import os
import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from filelock import FileLock

# Set before any Hugging Face library reads them: tests use a cache of their own and report nothing.
_DATASETS_CACHE = tempfile.TemporaryDirectory(prefix="veilbench-tests-")
os.environ.update(
    HF_DATASETS_CACHE=_DATASETS_CACHE.name,
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_XET="1",
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    OMP_NUM_THREADS="1",
)
if mirror := os.environ.get("VEILBENCH_SOURCES"):
    os.environ["VEILBENCH_SOURCES"] = str(Path(mirror).resolve())

if find_spec("hypothesis"):  # The GPU tests run without it.
    from hypothesis import settings

    settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
    settings.load_profile("seeded")


def pytest_ignore_collect(collection_path, config):
    """`-m gpu` would otherwise import every test file, and so every dependency."""
    outside = not collection_path.is_relative_to(Path(__file__).parent / "gpu")
    return (config.option.markexpr == "gpu" and outside) or None


def pytest_report_header(config):
    if config.option.markexpr != "gpu":
        return None
    from veilbench.models.device import best_device

    return f"device: {best_device().kind}"


def _built_once(tmp_path_factory, name, **options):
    """Parallel test workers share one build."""
    from veilbench import build

    root = tmp_path_factory.getbasetemp()
    folder = (root.parent if "PYTEST_XDIST_WORKER" in os.environ else root) / name
    with FileLock(f"{folder}.lock"):
        if not (folder / "human_obf").exists():
            build(out=folder, **options)
    return folder


@pytest.fixture(scope="session")
def sample_release(tmp_path_factory):
    return _built_once(tmp_path_factory, "sample-release", sample=True)


@pytest.fixture
def sample_copy(sample_release, tmp_path):
    return shutil.copytree(sample_release, tmp_path / "release")


@pytest.fixture
def fp32_cpu(monkeypatch):
    """For comparing with a reference exactly: by default the precision follows the hardware."""
    torch = pytest.importorskip("torch")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)


@pytest.fixture(scope="session")
def real_sources():
    if not os.environ.get("VEILBENCH_SOURCES"):
        pytest.skip("set VEILBENCH_SOURCES to a mirror of the real corpora")
    return Path(os.environ["VEILBENCH_SOURCES"])


@pytest.fixture(scope="session")
def real_release(real_sources, tmp_path_factory):
    return _built_once(tmp_path_factory, "real-release", sources=real_sources)
