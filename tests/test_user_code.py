import sys
import threading

import pytest

from veilbench.user_code import load_user_code, names_user_code

FILES = {
    "m.py": """
from pathlib import Path
def clf(texts):
    from insults import words
    return Path(__file__).with_name("weights.bin"), "checkpoint", words
""",
    "insults/__init__.py": "",
    "insults/words.py": "from . import mild",
    "insults/mild.py": "WORDS = ['clown']",
    "weights.bin": "1",
    "checkpoint/config.json": "{}",
    "checkpoint/model.safetensors": "1",
    "unrelated.py": "",
}


@pytest.mark.parametrize("edited", FILES)
def test_the_fingerprint_follows_what_the_function_uses(tmp_path, monkeypatch, edited):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    before = load_user_code(f"{tmp_path}/m.py:clf")
    fingerprint = before.fingerprint
    (tmp_path / edited).write_text(FILES[edited] + "\n# edited")
    unchanged = load_user_code(f"{tmp_path}/m.py:clf").fingerprint == fingerprint
    assert (before.name, unchanged) == ("m.py:clf", edited == "unrelated.py")


def test_a_function_in_memory_is_told_apart_by_its_state():
    def fingerprint(state):
        return load_user_code(lambda texts: state).fingerprint

    assert fingerprint({"clown"}) == fingerprint({"clown"}) != fingerprint({"fool"})
    unpicklable = (threading.local(), (n for n in [1]))
    assert fingerprint(unpicklable) != fingerprint(unpicklable)


def test_which_names_are_code():
    assert all(map(names_user_code, ["m.py:clf", "a.b:c.d", r"C:\work\m.py:clf"]))
    assert not any(map(names_user_code, ["unitary/toxic-bert", "en", r"C:\models\bert", len]))


def test_each_file_gets_its_own_neighbours_as_they_are_now(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    for folder, word in [("old", "fool"), ("new", "clown"), ("new", "nitwit")]:
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "m.py").write_text("from word_list import WORD")
        (tmp_path / folder / "word_list.py").write_text(f"WORD = {word!r}")
        assert load_user_code(f"{tmp_path}/{folder}/m.py:WORD").value == word
