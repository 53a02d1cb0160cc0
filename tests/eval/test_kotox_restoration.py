import datasets
import pytest
import sacrebleu

from veilbench import restore_batch
from veilbench.cli.main import main
from veilbench.results.folder import read_results


def test_the_restoration_tables_agree_with_sacrebleu(sample_release, tmp_path):
    tables = ["kotox-restoration", "kotox-harm"]
    assert main(["eval", *tables, "--release", str(sample_release), "--out", str(tmp_path)]) == 0
    cells = {cell.key: cell for cell in read_results(tmp_path).cells}

    rows = datasets.load_dataset(str(sample_release / "kotox"), "total", split="test")[:]
    clean = rows["neutral"] + rows["toxic"]
    disguised = rows["neutral_obfuscated"] + rows["toxic_obfuscated"]
    restored = [result.text for result in restore_batch(disguised, "ko")]
    for column, texts in ("Copy the input", disguised), ("veilbench ko", restored):
        found = cells["kotox-restoration", "Ours, all levels", column, "chrF"]
        assert found.value == pytest.approx(sacrebleu.corpus_chrf(texts, [clean]).score, abs=1e-4)

    changed = [bool(result.edits) for result in restore_batch(clean, "ko")]
    found = cells["kotox-harm", "KOTOX clean test", "veilbench ko", "changed_percent"]
    assert found.value == pytest.approx(100 * sum(changed) / len(changed), abs=1e-4)
    assert cells["kotox-harm", "Informal comments, held out", "veilbench ko", "chrF"].value is None
