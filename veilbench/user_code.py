"""Load a user's own function or object, name it in errors, and notice when they edit it."""

import ast
import hashlib
import inspect
import os
import re
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from uuid import uuid4

from veilbench.errors import VeilbenchError

_SPEC = re.compile(r"(?P<home>.+\.py|[\w.]+):(?P<name>[\w.]+)")
_neighbours: dict[str, tuple[Path, Path, bytes]] = {}
"""The modules that users' code has imported from its folder: that folder, the file, its bytes."""


@dataclass(frozen=True)
class UserCode:
    value: Any
    name: str
    """For messages and reports, which get passed around: it leaves out the folders above a file."""
    source: Path | None
    """The file that defines it."""

    @cached_property
    def fingerprint(self) -> str:
        """A hash that changes when the user edits the code or its checkpoint.

        It covers the source file, the neighbours that it imports, the files and model folders that
        they name, and the value's own state. Read it before the first call, which may change that.
        """
        digest = hashlib.sha256(f"{self.name}\0{_state_hash(self.value)}".encode())
        for path in _files_behind(self.source) if self.source else ():
            with suppress(OSError), path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:16]


def names_user_code(spec: object) -> bool:
    """Whether `spec` has the form `file.py:name` or `module:name`."""
    return (
        isinstance(spec, str | Path)
        and _SPEC.fullmatch(str(spec)) is not None
        and not Path(spec).is_dir()
    )


def load_user_code(given: object) -> UserCode:
    """Import `file.py:name` or `module:name`. A function or object is taken as it is."""
    if not isinstance(given, str | Path):
        named: Any = given if hasattr(given, "__qualname__") else type(given)
        return UserCode(given, named.__name__, _source_file(named))
    remedy = "Name a function as file.py:function or module:function."
    if (spec := _SPEC.fullmatch(str(given))) is None:
        raise VeilbenchError(f"Cannot load {str(given)!r}. {remedy}")
    home, is_file = spec["home"], spec["home"].endswith(".py")
    # As when Python runs it: a file sees its neighbours, and a module the current folder.
    folder = Path(home).resolve().parent if is_file else Path.cwd()
    try:
        with _importing_from(folder):
            # A file is run by its path, since a module of the same name may already be imported.
            module = SimpleNamespace(**runpy.run_path(home)) if is_file else import_module(home)
        value = attrgetter(spec["name"])(module)
    except (Exception, SystemExit) as error:
        raise VeilbenchError(
            f"Cannot load {spec['name']!r} from {home} ({type(error).__name__}: {error}). {remedy}"
        ) from error
    source = Path(home).resolve() if is_file else _source_file(module)
    return UserCode(value, Path(given).name, source)


@contextmanager
def naming_failures(what: str) -> Iterator[None]:
    """Turn whatever a user's code raises into one message that says who raised it, and where."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        last = next((f for f in reversed(frames) if not _is_installed(f.filename)), frames[-1])
        raise VeilbenchError(
            f"{what} raised {type(error).__name__}: {str(error).rstrip('.'):.300} "
            f"({Path(last.filename).name}, line {last.lineno}). Fix it, and run again."
        ) from error


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Python keeps modules by name, which would give new/model.py the `helpers` of old/model.py."""
    if any(
        home != folder or not path.is_file() or path.read_bytes() != source
        for home, path, source in _neighbours.values()
    ):
        while _neighbours:
            sys.modules.pop(_neighbours.popitem()[0], None)
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
    before = set(sys.modules)
    yield
    for name in sys.modules.keys() - before:
        top = name.partition(".")[0]
        if top != __package__ and any((folder / local).exists() for local in (top, f"{top}.py")):
            path = _source_file(sys.modules[name])
            if path and path.is_relative_to(folder):
                _neighbours[name] = folder, path, path.read_bytes()


def _is_installed(path: str | Path) -> bool:
    return "site-packages" in Path(path).parts or Path(path).is_relative_to(
        Path(os.__file__).parent
    )


def _source_file(defined: Any) -> Path | None:
    try:
        return Path(inspect.getfile(defined)).resolve()
    except (TypeError, OSError):
        return None


def _state_hash(value: object) -> str:
    from datasets.fingerprint import Hasher

    try:
        return str(Hasher.hash(value))
    except Exception:
        # What cannot be pickled cannot be compared, so it never passes for unchanged.
        return uuid4().hex


def _files_behind(source: Path) -> list[Path]:
    """`source`, and every local file that it imports or names, directly or not."""
    root = source.parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    found = [source]
    for path in found:
        if path.suffix == ".py" and not _is_installed(path):
            found += [new for new in dict.fromkeys(_used_by(path, root)) if new not in found]
    return found


def _used_by(path: Path, root: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from _imported(node, path, root)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            for folder in (path.parent, Path.cwd()):
                # Most strings are no path, and some could not be one.
                with suppress(OSError, ValueError):
                    named = folder / node.value
                    is_model = bool(node.value) and (named / "config.json").is_file()
                    files = sorted(named.iterdir()) if is_model else [named]
                    yield from (file.resolve() for file in files if file.is_file())


def _imported(node: ast.Import | ast.ImportFrom, path: Path, root: Path) -> Iterator[Path]:
    package = (getattr(node, "module", None) or "").split(".")
    level = getattr(node, "level", 0)
    for folder in path.parents[level - 1 : level] if level else (path.parent, root):
        for alias in node.names:
            module = folder
            for part in filter(None, [*package, *alias.name.split(".")]):
                module /= part
                yield from filter(Path.is_file, (module.with_suffix(".py"), module / "__init__.py"))
