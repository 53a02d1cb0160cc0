import pytest

from tests.support.publishing import hub as hub
from tests.support.publishing import publishable
from veilbench import build


@pytest.fixture(scope="session")
def two_seeds(tmp_path_factory):
    """The smallest sample corpus under seeds 0 and 1."""
    root = tmp_path_factory.mktemp("seeds")
    return [
        build("oth_homoglyph", root / str(seed), sample=True, seed=seed)["oth_homoglyph"]
        for seed in (0, 1)
    ]


@pytest.fixture
def first(two_seeds, tmp_path):
    return publishable(two_seeds[0], tmp_path / "first", "1.0.0")


@pytest.fixture
def second(two_seeds, tmp_path):
    """Other rows than `first`, under a later version."""
    return publishable(two_seeds[1], tmp_path / "second", "1.1.0")
