"""A short hash of a restorer, so that a stored figure can tell when its restorer has changed.

For our own it covers the modules that the method imports and the data beside them. Comments,
docstrings and line ends are left out, since they change no result.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path

from veilbench.languages.records import LANGUAGES
from veilbench.restoration.methods import METHODS, MethodLike, resolve_method
from veilbench.restoration.restorer import Restorer
from veilbench.restoration.user_restorer import UserRestorer

_ROOT = Path(__file__).parent.parent
_PACKAGES = ("restoration", "languages", "obfuscation", "text")  # the rest decide no edit
_TEXT_SUFFIXES = (".json", ".toml", ".txt", ".tsv", ".csv")
_DATA_SUFFIXES = (*_TEXT_SUFFIXES, ".npz", ".npy", ".gz", ".xz", ".bin")


def fingerprint(method: MethodLike) -> str:
    """16 hexadecimal digits. It loads no engine, and needs no baseline's library."""
    if isinstance(method, str) and method in METHODS:
        return _of_ours(method)
    restorer = resolve_method(method)
    if isinstance(restorer, UserRestorer):
        return restorer.code.fingerprint
    if not isinstance(restorer, Restorer) or restorer == Restorer(restorer.language):
        return _of_ours(restorer.name)
    options = restorer.min_confidence, restorer.keep, restorer.words
    files = [*_modules(["restoration.restorer"]), *_data_in(restorer.folder, "**/*")]
    return _hash(f"{_of_ours(restorer.language)} {options!a}", files)


@cache
def _of_ours(name: str) -> str:
    homes = [METHODS[name].home.partition(":")[0]]
    if METHODS[name].needs_llm:
        homes.append("llm.restorer")
    if name == "auto":
        homes += [METHODS[code].home.partition(":")[0] for code in LANGUAGES if code in METHODS]
    modules = _modules(f"restoration.{home}" for home in homes)
    # English is read by every restorer: for look-alikes, and for words borrowed from it.
    unread = set() if name == "auto" else LANGUAGES.keys() - {name, "en"}
    data = [
        path
        for folder in sorted({module.parent for module in modules})
        for path in (*_data_in(folder, "*"), *_data_in(folder, "data/**/*"))
        if unread.isdisjoint([path.parent.name, *re.split("[._-]", path.stem)])
    ]
    return _hash(name, [*modules, *data])


def _hash(start: str, files: Iterable[Path]) -> str:
    digest = sha256(start.encode())
    for path in files:
        if path.suffix == ".py":
            content = _read_module(path)[0]
        elif path.suffix in _TEXT_SUFFIXES:
            content = path.read_bytes().replace(b"\r\n", b"\n")
        else:
            content = path.read_bytes()
        digest.update(path.name.encode() + sha256(content).digest())
    return digest.hexdigest()[:16]


def _data_in(folder: Path | None, pattern: str) -> list[Path]:
    found = () if folder is None else folder.glob(pattern)
    return sorted((path for path in found if path.suffix in _DATA_SUFFIXES), key=Path.as_posix)


def _modules(names: Iterable[str]) -> list[Path]:
    """The files of these modules, and of all that they import from the restoring packages."""
    found = list(dict.fromkeys(_files_of(names)))
    for path in found:
        found += [
            new for new in dict.fromkeys(_files_of(_read_module(path)[1])) if new not in found
        ]
    return sorted(found, key=Path.as_posix)


def _files_of(names: Iterable[str]) -> Iterator[Path]:
    paths = (_ROOT / f"{name.replace('.', '/')}.py" for name in names if name.startswith(_PACKAGES))
    return filter(Path.is_file, paths)


@cache
def _read_module(path: Path) -> tuple[bytes, list[str]]:
    """Its lines of code, and what it imports from this package."""
    source = path.read_text("utf-8")
    imports: list[str] = []
    prose: set[int] = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("veilbench."):
            module = (node.module or "").removeprefix("veilbench.")
            imports += module, *(f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            prose.update(range(node.lineno, (node.end_lineno or 0) + 1))
    lines = [line for at, line in enumerate(source.split("\n"), 1) if at not in prose]
    code = [line for line in lines if line.strip() and not line.lstrip().startswith("# ")]
    return "\n".join(code).encode(), imports
