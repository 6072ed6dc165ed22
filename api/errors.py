"""Every error names its cause: as JSON under /api, and as a page elsewhere."""

import logging
from functools import partial
from typing import Any

from apiflask import APIFlask, HTTPError
from flask import Response, after_this_request, jsonify, make_response, render_template, request
from sqlalchemy.exc import DBAPIError
from werkzeug.exceptions import BadRequest, HTTPException

from api.context import settings
from ladder.errors import (
    ConflictError,
    ForbiddenError,
    NotFoundError,
    NotSignedInError,
    TooLargeError,
    TooManyError,
    UpstreamError,
)
from ladder.storage.database import cause, outage
from referee.bots.limits import size_in_words
from referee.errors import GameError, InputError
from referee.narration import marks_of

log = logging.getLogger(__name__)

_JSON_PATHS = ("/api/", "/healthz")
_STATUSES: dict[type, int] = {
    NotSignedInError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    TooLargeError: 413,
    TooManyError: 429,
    UpstreamError: 502,
}


def attach(app: APIFlask) -> None:
    app.register_error_handler(InputError, _bad_input)
    app.register_error_handler(GameError, _broken_game)
    app.register_error_handler(HTTPError, _invalid_fields)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(DBAPIError, _database_unavailable)


def status_of(error: InputError) -> int:
    """Returns the error's HTTP status. For a 429, it also adds Retry-After to the response."""
    if isinstance(error, TooManyError):
        after_this_request(partial(_retry_after, error.wait_seconds))
    return _STATUSES.get(type(error), 422)


def _retry_after(seconds: int, response: Any) -> Any:
    response.headers["Retry-After"] = str(seconds)
    return response


def _answer(status: int, message: str, detail: Any = None) -> Response:
    if request.path.startswith(_JSON_PATHS):
        response = jsonify(message=message, detail=detail or {})
        if status == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
    else:
        response = make_response(render_template("error.html", status=status, message=message))
    response.status_code = status
    return response


def _bad_input(error: InputError) -> Response:
    marks = marks_of(error)  # The reason for refusing a move says where its cards are.
    return _answer(status_of(error), str(error), {"marks": marks} if marks else None)


def _broken_game(error: GameError) -> Response:
    log.error("%s", error, exc_info=error)
    return _answer(500, str(error))


def _invalid_fields(error: HTTPError) -> Response:
    places = error.detail.values() if isinstance(error.detail, dict) else ()
    causes = [
        f"{field.replace('_schema', 'the body')}: {' '.join(problems)}"
        for fields in places
        for field, problems in fields.items()
    ]
    return _answer(error.status_code, "; ".join(causes[:10]) or str(error.message), error.detail)


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    message = {
        404: f"there is nothing at {request.path[:200]}",
        405: f"{request.path[:200]} does not take {request.method}",
        413: "the request is too large; an upload is a multipart form with a file of at most "
        + size_in_words(settings().limits.upload_bytes),
        500: "the server made a mistake, which is in its log",
    }.get(status, str(error.description))
    if type(error) is BadRequest and isinstance(error.__cause__, BadRequest):
        message = str(error.__cause__.description)  # Flask hides why a body is not JSON.
    response = _answer(status, message)
    response.headers.extend(header for header in error.get_headers() if header[0] == "Allow")
    return response


def _database_unavailable(error: DBAPIError) -> Any:
    if not (trouble := outage(error)):
        raise error
    log.error("the database is not available: %s", cause(error))
    message = f"the database is not available, as {trouble}; try again shortly"
    # Our pages cannot be drawn without the database.
    plain = not request.path.startswith(_JSON_PATHS)
    return _retry_after(
        5, Response(message, 503, mimetype="text/plain") if plain else _answer(503, message)
    )
