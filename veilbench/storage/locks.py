"""A lock file's identity: what it says, whatever its line ends and indentation."""

import hashlib
import json
from pathlib import Path

from veilbench.errors import VeilbenchError


def lock_bytes(path: Path) -> bytes:
    """The lock as `veilbench lock` lays it out. This is what a release carries and hashes."""
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise VeilbenchError(
            f"{path} is not a lock ({error}). `veilbench lock` writes one."
        ) from error
    return (json.dumps(content, indent=0, ensure_ascii=False) + "\n").encode()


def lock_sha256(path: Path) -> str:
    return hashlib.sha256(lock_bytes(path)).hexdigest()
