import json

import pytest

from tests.support.openai_mock import asked_text, completion, openai_mock
from veilbench.builders.kotox.locking import is_latin_respelling, is_transcription
from veilbench.cli.main import main
from veilbench.obfuscation.korean.latin import latin_spellings
from veilbench.storage.release import read_release


@pytest.mark.parametrize(
    ("check", "rendering", "passes"),
    [
        (is_latin_respelling, "ba보야", True),
        (is_latin_respelling, "Bㅏ보야", True),
        (is_latin_respelling, "바보야", False),
        (is_latin_respelling, "fool야", False),
        (is_latin_respelling, "ba보여", False),
        (is_latin_respelling, "no바보야", False),
        (is_latin_respelling, "=ba보야", False),
        (is_transcription, "바카야", True),
        (is_transcription, "바보야", False),
        (is_transcription, "바보", False),
        (is_transcription, "fool야", False),
        (is_transcription, "", False),
        (is_transcription, "죄송하지만번역할수가없습니다", False),
    ],
)
def test_the_sanity_check(check, rendering, passes):
    assert check("바보야", rendering) is passes


def respell(body):
    word = asked_text(body)
    if "Latin letters" in body["messages"][0]["content"]:
        return completion(f"{latin_spellings(word[0])[0].upper()}{word[1:]}, rubbish!")
    return completion(f"뿅뿅{word[1:]}, 네코가")


def lock(tmp_path, answer, *more):
    with openai_mock(answer) as server:
        model = ["--llm", "m", "--endpoint", server.url, "--replies", str(tmp_path / "replies")]
        return main(["lock", "kotox", "--sample", "--out", str(tmp_path / "l.json"), *model, *more])


def test_a_locked_release_holds_the_models_words_and_rebuilds_with_no_server(tmp_path):
    assert lock(tmp_path, respell) == 0
    saved = json.loads((tmp_path / "l.json").read_text("utf-8"))
    assert saved["model"] == "m"
    for words in saved["renderings"].values():
        assert all(word.isalpha() and len(kept) == 1 for word, kept in words.items())

    build = ["build", "kotox", "--sample", "--lock", str(tmp_path / "l.json")]
    assert main([*build, "--out", str(tmp_path)]) == 0
    release = read_release(tmp_path / "kotox")
    assert "lock" in release.manifest.data_version
    rows = release.tables["per_rule"]["test"].to_pylist()
    translated = [row["toxic_obfuscated"] for row in rows if row["rules"] == [14]]
    assert translated
    assert all("뿅뿅" in text for text in translated)
    (tmp_path / "l.json").unlink()
    assert main(["verify", str(tmp_path / "kotox")]) == 0


def test_no_lock_is_written_when_nothing_passes(tmp_path, capsys):
    assert lock(tmp_path, lambda _: completion(None, refusal="No."), "--words", "3") == 1
    assert "0 of 3 words passed the sanity check; 3 of 3 replies" in capsys.readouterr().err
    assert not (tmp_path / "l.json").exists()


def test_a_newer_lock_is_refused(tmp_path, capsys):
    newer = {"format": 2, "model": "m", "revision": None, "renderings": {"12": {}, "14": {}}}
    (tmp_path / "l.json").write_text(json.dumps(newer))
    build = ["build", "kotox", "--sample", "--lock", str(tmp_path / "l.json")]
    assert main([*build, "--out", str(tmp_path)]) == 1
    assert "Upgrade veilbench" in capsys.readouterr().err
