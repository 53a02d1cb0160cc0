import pytest

from tests.support.tables import refusal  # noqa: F401


@pytest.fixture
def small_batches(monkeypatch):
    for module in ("batch", "formats.parquet"):
        monkeypatch.setattr(f"veilbench.files.{module}.BATCH_ROWS", 5)
