"""The page's requests: each route decodes, calls logic that knows no HTTP, and encodes."""

import re
import threading
from typing import TypeVar
from urllib.parse import quote

import msgspec
from flask import Blueprint, Response, request
from msgspec import Struct
from werkzeug.exceptions import RequestEntityTooLarge

from pgm_engine import PgmError, formats
from pgm_engine.learning.dataset import MAX_DATA_BYTES
from webapp.access import current_library
from webapp.desk import Desk
from webapp.dispatch import Request, dispatch
from webapp.exports import Download, Source
from webapp.storage.database import StorageError
from webapp.storage.library import NoSuchModel, OutOfDate
from webapp.tab import Tab
from webapp.uploads import open_dropped
from webapp.workspace import Action

MAX_REQUEST_BYTES = formats.MAX_FILE_BYTES + 1_000_000
MAX_UPLOAD_BYTES = MAX_DATA_BYTES + 1_000_000

_UPLOADS_AT_ONCE = 3  # Each is read whole into memory.
_Body = TypeVar("_Body")
_STATUS: dict[type[Exception], int] = {
    PgmError: 200,  # What a user caused is an answer like any other, and no error in the browser's console.
    NoSuchModel: 404,
    StorageError: 507,
    OutOfDate: 409,
    msgspec.DecodeError: 400,
}


class ActionRequest(Struct):
    action: Action


class DownloadRequest(Struct):
    model: str
    download: Download
    author: str = ""
    tab: Tab = Tab()


def _body(kind: type[_Body]) -> _Body:
    return msgspec.json.decode(request.get_data(), type=kind, strict=False)


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def routes(desk: Desk) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix="/api")
    uploading = threading.Semaphore(_UPLOADS_AT_ONCE)

    @api.post("/sync")
    def sync() -> Response:
        return _json(dispatch(desk, current_library(), _body(Request)))

    @api.post("/action")
    def act() -> Response:
        return _json(_body(ActionRequest).action.run(current_library()))

    @api.post("/open")
    def open_uploads() -> Response:
        request.max_content_length = MAX_UPLOAD_BYTES
        with uploading:
            files = {file.filename or "model": file.read() for file in request.files.getlist("file")}
            return _json(open_dropped(desk, current_library(), files, request.form.get("model", "")))

    @api.post("/download")
    def download() -> Response:
        wanted = _body(DownloadRequest)
        file = wanted.download.file(
            Source(desk.open(current_library(), wanted.model), wanted.author, wanted.tab)
        )
        about = {
            "name": re.sub(r'[\\/:*?"<>|]', "_", file.name),
            "notices": [n[:600] for n in file.notices[:8]],
        }
        headers = {"X-About": quote(msgspec.json.encode(about)), "Content-Disposition": "attachment"}
        return Response(file.data, headers=headers, mimetype="application/octet-stream")

    api.register_error_handler(RequestEntityTooLarge, _too_large)
    for kind in _STATUS:
        api.register_error_handler(kind, _refusal)
    return api


def _refusal(error: Exception) -> Response:
    status = next(_STATUS[kind] for kind in type(error).__mro__ if kind in _STATUS)
    return _json({"error": str(error)}, status)


def _too_large(_: Exception) -> Response:
    return _json(
        {"error": f"That is more than {request.max_content_length:,} bytes, which is the limit."}, 413
    )
