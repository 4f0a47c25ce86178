"""The SQLite file: its schema and its transactions."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pgm_engine import PgmError

# One script for each version of the schema. Add to the end, and never edit one that is released.
MIGRATIONS = (
    """
    CREATE TABLE models (
        id TEXT PRIMARY KEY,
        workspace TEXT,  -- NULL for the frozen copy behind a share link
        name TEXT NOT NULL,
        directed INTEGER NOT NULL,
        size INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        changed REAL NOT NULL,
        deleted REAL,
        origin TEXT  -- the shared copy that this one was made from
    );
    CREATE INDEX models_by_workspace ON models (workspace, changed);
    CREATE TABLE parts (
        model TEXT NOT NULL REFERENCES models ON DELETE CASCADE,
        id TEXT NOT NULL,
        body BLOB NOT NULL,
        revision INTEGER NOT NULL,
        author TEXT NOT NULL,
        PRIMARY KEY (model, id)
    );
    CREATE INDEX parts_by_revision ON parts (model, revision);
    CREATE TABLE receipts (
        model TEXT NOT NULL REFERENCES models ON DELETE CASCADE,
        author TEXT NOT NULL,
        number INTEGER NOT NULL,
        tab BLOB NOT NULL,
        PRIMARY KEY (model, author)
    );
    CREATE TABLE shares (
        token TEXT PRIMARY KEY,
        model TEXT NOT NULL UNIQUE REFERENCES models ON DELETE CASCADE,
        frozen TEXT NOT NULL REFERENCES models ON DELETE CASCADE,
        revision INTEGER NOT NULL
    );
    CREATE TABLE clipboards (workspace TEXT PRIMARY KEY, body TEXT NOT NULL);
    """,
)


class StorageError(PgmError):
    """The database refused a read or a write. Nothing of that write was kept."""


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._local = threading.local()
        # Writers queue here, because SQLite's own waiting sleeps and retries.
        self._write_lock = threading.Lock()
        self._migrate()

    def _migrate(self) -> None:
        ((version,),) = self.rows("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise StorageError(f"{self._path} was written by a newer pgm-editor. Upgrade to open it.")
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            with self._connected() as connection:
                connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT;")

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            if not hasattr(self._local, "connection"):
                connection = sqlite3.connect(self._path, isolation_level=None)
                connection.executescript(
                    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON"
                )
                self._local.connection = connection
            yield self._local.connection
        except sqlite3.DatabaseError as error:
            raise StorageError(f"The server cannot use {self._path.name}: {error}.") from error

    def rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        with self._connected() as connection:
            return connection.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of it is on the disk when the block ends, or none of it."""
        with self._write_lock, self._connected() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection
