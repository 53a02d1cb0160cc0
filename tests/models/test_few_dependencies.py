import subprocess
import sys
from pathlib import Path

# Everything that the installed torch, transformers and pytest do not require is hidden.
_WITHOUT_THE_REST = """
import sys
from importlib.metadata import packages_distributions, requires
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

needed = ["torch", "transformers", "pytest"]
for name in needed:
    for wanted in map(Requirement, requires(name) or ()):
        always = not wanted.marker or wanted.marker.evaluate({"extra": ""})
        if always and canonicalize_name(wanted.name) not in needed:
            needed.append(canonicalize_name(wanted.name))
for module, owners in packages_distributions().items():
    if {"veilbench", *needed}.isdisjoint(map(canonicalize_name, owners)):
        sys.modules.setdefault(module, None)
assert sys.modules["datasets"] is None

import pytest

sys.exit(pytest.main(["-m", "gpu", "-k", "smaller_batches", "--disable-plugin-autoload"]))
"""


def test_the_gpu_tests_need_only_torch_transformers_and_pytest():
    command = [sys.executable, "-c", _WITHOUT_THE_REST]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
