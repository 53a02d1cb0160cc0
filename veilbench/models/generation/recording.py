"""Replies on disk, so that a killed or repeated run pays for nothing twice.

A reply is filed under a hash of the model, the settings and the prompt. The prompt is not kept.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from veilbench.errors import VeilbenchError
from veilbench.models.generation.chat import Reply, Request

FORMAT = 1


def request_key(identity: object, request: Request) -> str:
    return hashlib.sha256(json.dumps([identity, request], sort_keys=True).encode()).hexdigest()


class Recording:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, key: str) -> Reply | None:
        row = self._database.execute("SELECT reply FROM replies WHERE key = ?", (key,)).fetchone()
        return Reply(**json.loads(row[0])) if row else None

    def put(self, key: str, model: str, reply: Reply) -> None:
        self._database.execute(
            "INSERT OR REPLACE INTO replies VALUES (?, ?, ?)",
            (key, model, json.dumps(reply._asdict())),
        )


@contextmanager
def open_recording(path: Path) -> Iterator[Recording]:
    """Each `put` is committed at once. Threads must take turns; processes may share the file."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        # Replies repeat the user's texts.
        path.touch(mode=0o600)
    try:
        with closing(
            sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        ) as database:
            _prepare(database, path)
            yield Recording(database)
    except sqlite3.Error as error:
        raise VeilbenchError(
            f"Cannot use {path} for recorded replies: {error}. Name another file with --replies."
        ) from error


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    if tables and ("replies",) not in tables:
        raise sqlite3.DatabaseError("it is another program's database")
    [found] = database.execute("PRAGMA user_version").fetchone()
    if found > FORMAT:
        raise VeilbenchError(
            f"{path} is in format {found}, and this veilbench reads up to {FORMAT}. "
            "Upgrade veilbench, or name another file with --replies."
        )
    if found == 0:
        database.executescript(
            "BEGIN IMMEDIATE;"
            "CREATE TABLE IF NOT EXISTS replies"
            " (key TEXT PRIMARY KEY, model TEXT NOT NULL, reply TEXT NOT NULL) WITHOUT ROWID;"
            f"PRAGMA user_version = {FORMAT}; COMMIT;"
        )
