"""One workspace's models. Every query here names the workspace, so no caller can reach another's."""

import secrets
import sqlite3
import time
from dataclasses import dataclass

import msgspec

from pgm_engine import BayesianNetwork, PgmError
from webapp.document import Document
from webapp.storage import parts
from webapp.storage.database import Database
from webapp.tab import Tab

MAX_MODELS = 1_000


class NoSuchModel(PgmError):
    def __init__(self) -> None:
        super().__init__("That model is deleted, or it belongs to another browser's workspace.")


class OutOfDate(PgmError):
    def __init__(self) -> None:
        super().__init__("The stored model changed meanwhile. Trying again.")


@dataclass(frozen=True)
class Listing:
    id: str
    name: str
    directed: bool
    size: int
    changed: float
    deleted: float | None


@dataclass(frozen=True)
class Receipt:
    """The last command of a tab that took effect. It is stored with that effect, so none lands twice.

    `tab` is what the tab showed afterwards, in case the reply is lost: later commands use its selection.
    """

    author: str
    number: int
    tab: Tab


def insert_model(
    connection: sqlite3.Connection, document: Document, workspace: str | None, origin: str | None = None
) -> str:
    model_id = secrets.token_hex(8)
    connection.execute(
        "INSERT INTO models (name, directed, size, changed, id, workspace, origin, revision)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, 0)",
        (*_summary(document), model_id, workspace, origin),
    )
    _write_parts(connection, model_id, parts.difference(None, document), 0, "")
    return model_id


def read_model(database: Database, model_id: str) -> tuple[Document, int]:
    """The document and its revision, from one query so that they agree."""
    rows = database.rows(
        "SELECT parts.id, body, models.revision FROM parts JOIN models ON model = models.id WHERE model = ?",
        [model_id],
    )
    if not rows:
        raise NoSuchModel
    return parts.assembled({key: body for key, body, _ in rows}), rows[0][2]


def _summary(document: Document) -> tuple[str, bool, int, float]:
    model = document.model
    return model.name, isinstance(model, BayesianNetwork), len(model.variables), time.time()


def _write_parts(
    connection: sqlite3.Connection, model_id: str, change: parts.Difference, revision: int, author: str
) -> None:
    rows = [(model_id, key, parts.encoded(part), revision, author) for key, part in change.written.items()]
    connection.executemany("INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?, ?)", rows)
    connection.executemany(
        "DELETE FROM parts WHERE model = ? AND id = ?", [(model_id, k) for k in change.removed]
    )


@dataclass(frozen=True)
class Library:
    database: Database
    workspace: str

    def listings(self) -> list[Listing]:
        """The last changed first, deleted ones included."""
        query = "SELECT id, name, directed, size, changed, deleted FROM models WHERE workspace = ?"
        return [
            Listing(*row) for row in self.database.rows(f"{query} ORDER BY changed DESC", [self.workspace])
        ]

    def revision(self, model_id: str) -> int:
        """Raises NoSuchModel unless the model is this workspace's and not deleted."""
        query = "SELECT revision FROM models WHERE id = ? AND workspace = ? AND deleted IS NULL"
        for (revision,) in self.database.rows(query, [model_id, self.workspace]):
            return int(revision)
        raise NoSuchModel

    def create(self, document: Document, origin: str | None = None) -> str:
        if len(self.listings()) >= MAX_MODELS:
            raise PgmError(f"A workspace holds {MAX_MODELS:,} models. Delete some for good to make room.")
        with self.database.transaction() as connection:
            return insert_model(connection, document, self.workspace, origin)

    def read(self, model_id: str) -> tuple[Document, int]:
        self.revision(model_id)
        return read_model(self.database, model_id)

    def save(
        self, model_id: str, revision: int, document: Document, change: parts.Difference, receipt: Receipt
    ) -> None:
        """Store the revision after `revision`."""
        with self.database.transaction() as connection:
            updated = connection.execute(
                "UPDATE models SET name = ?, directed = ?, size = ?, changed = ?, revision = revision + 1"
                " WHERE id = ? AND workspace = ? AND revision = ?",
                (*_summary(document), model_id, self.workspace, revision),
            )
            if not updated.rowcount:
                raise OutOfDate
            _write_parts(connection, model_id, change, revision + 1, receipt.author)
            query = "INSERT OR REPLACE INTO receipts VALUES (?, ?, ?, ?)"
            connection.execute(
                query, (model_id, receipt.author, receipt.number, msgspec.json.encode(receipt.tab))
            )

    def receipt(self, model_id: str, author: str) -> Receipt | None:
        query = "SELECT number, tab FROM receipts JOIN models ON model = id WHERE id = ? AND workspace = ?"
        for number, tab in self.database.rows(f"{query} AND author = ?", [model_id, self.workspace, author]):
            return Receipt(author, number, msgspec.json.decode(tab, type=Tab))
        return None

    def changed_by_others(self, model_id: str, since: int, author: str) -> set[str]:
        """The parts that other tabs wrote after a revision."""
        query = (
            "SELECT parts.id FROM parts JOIN models ON model = models.id"
            " WHERE model = ? AND workspace = ? AND parts.revision > ? AND author != ?"
        )
        return {row[0] for row in self.database.rows(query, [model_id, self.workspace, since, author])}

    def set_deleted(self, model_id: str, deleted: bool) -> None:
        with self.database.transaction() as connection:
            query = "UPDATE models SET deleted = ? WHERE id = ? AND workspace = ?"
            if not connection.execute(
                query, (time.time() if deleted else None, model_id, self.workspace)
            ).rowcount:
                raise NoSuchModel

    def purge(self, model_id: str) -> None:
        """Erase a deleted model, and the copy behind its share link."""
        doomed = "SELECT id FROM models WHERE id = ? AND workspace = ? AND deleted IS NOT NULL"
        with self.database.transaction() as connection:
            frozen = f"SELECT frozen FROM shares WHERE model IN ({doomed})"
            connection.execute(f"DELETE FROM models WHERE id IN ({frozen})", (model_id, self.workspace))
            connection.execute(f"DELETE FROM models WHERE id IN ({doomed})", (model_id, self.workspace))

    def adopt(self, other: "Library") -> None:
        """Take over another workspace's models."""
        with self.database.transaction() as connection:
            query = "UPDATE models SET workspace = ? WHERE workspace = ?"
            connection.execute(query, (self.workspace, other.workspace))

    def clipboard(self) -> str:
        rows = self.database.rows("SELECT body FROM clipboards WHERE workspace = ?", [self.workspace])
        return str(rows[0][0]) if rows else ""

    def set_clipboard(self, text: str) -> None:
        with self.database.transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO clipboards VALUES (?, ?)", (self.workspace, text))
