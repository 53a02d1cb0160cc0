import pytest

from veilbench.cli.main import main


@pytest.fixture
def run_eval(sample_release, tmp_path):
    """`veilbench eval` on the sample, into `tmp_path / "out"`."""

    def run(*arguments):
        words = ["eval", "--release", sample_release, "--out", tmp_path / "out", *arguments]
        return main(list(map(str, words)))

    return run
