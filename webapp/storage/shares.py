"""Share links. A link hands out the model as it was when shared, so that later work stays private."""

import secrets
from dataclasses import dataclass, replace

from pgm_engine import PgmError
from webapp.storage.library import Library, insert_model, read_model


@dataclass(frozen=True)
class Share:
    token: str
    is_current: bool


def share_of(library: Library, model_id: str) -> Share | None:
    revision = library.revision(model_id)
    rows = library.database.rows("SELECT token, revision FROM shares WHERE model = ?", [model_id])
    return Share(rows[0][0], rows[0][1] == revision) if rows else None


def share(library: Library, model_id: str) -> None:
    """Make a link, or point the model's link at its present state. The data stays behind."""
    document, revision = library.read(model_id)
    existing = share_of(library, model_id)
    with library.database.transaction() as connection:
        connection.execute(_DELETE_FROZEN, [model_id])
        frozen = insert_model(connection, replace(document, data=document.data.removed()), workspace=None)
        token = existing.token if existing else secrets.token_urlsafe(18)
        connection.execute("INSERT INTO shares VALUES (?, ?, ?, ?)", (token, model_id, frozen, revision))


_DELETE_FROZEN = "DELETE FROM models WHERE id IN (SELECT frozen FROM shares WHERE model = ?)"


def revoke(library: Library, model_id: str) -> None:
    library.revision(model_id)
    with library.database.transaction() as connection:
        connection.execute(_DELETE_FROZEN, [model_id])


def copy_shared(library: Library, token: str) -> str:
    """The visitor's own copy. Following the link again finds the same one, unless it was updated since."""
    database = library.database
    query = "SELECT frozen FROM shares JOIN models ON model = id WHERE token = ? AND deleted IS NULL"
    for (frozen,) in database.rows(query, [token]):
        query = "SELECT id FROM models WHERE workspace = ? AND origin = ? AND deleted IS NULL"
        for (model_id,) in database.rows(query, [library.workspace, frozen]):
            return str(model_id)
        return library.create(read_model(database, frozen)[0], origin=frozen)
    raise PgmError("That share link was revoked, or is mistyped. Ask its owner for a new one.")
