from tests.support.publishing import hub as hub
from tests.support.publishing import publishable
from veilbench import evaluate
from veilbench.release.publish import publish


def test_a_published_release_gives_the_same_results_as_its_folder(hub, sample_release, tmp_path):
    folder = publishable(sample_release / "davidson_obf", tmp_path / "davidson_obf")
    publish(folder, "org")
    local, remote = (
        evaluate("davidson-8", release=release, out=tmp_path / out, baselines_only=True).cells
        for release, out in ((folder, "local"), ("org", "remote"))
    )
    assert remote == local
    assert {cell.status for cell in remote} == {"measured", "not run"}
