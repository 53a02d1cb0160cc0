from tests.support.publishing import hub as hub
from tests.support.publishing import publishable
from veilbench.eval.options import Options
from veilbench.eval.run import evaluate
from veilbench.release.publish import publish


def test_a_published_release_gives_the_same_results_as_its_folder(hub, sample_release, tmp_path):
    folder = publishable(sample_release / "davidson_obf", tmp_path / "davidson_obf")
    publish(folder, "org")
    local, remote = (
        evaluate(["davidson-8"], Options(release, tmp_path / out, "cpu", baselines_only=True))
        for release, out in ((str(folder), "local"), ("org", "remote"))
    )
    assert remote == local
    assert {cell.status for cell in remote.results.cells} == {"measured", "not run"}
