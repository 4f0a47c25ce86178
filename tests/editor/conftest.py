import pytest

from tests.editor.client import Client
from webapp.app import create_app
from webapp.storage.database import Database

OWNER = "o" * 32


@pytest.fixture
def database(tmp_path):
    return Database(tmp_path / "models.sqlite")


@pytest.fixture
def app(database):
    return create_app(database, OWNER)


@pytest.fixture
def client(app):
    """A visitor, with Asia open."""
    return Client(app)
