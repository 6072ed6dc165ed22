"""Builds the Flask application."""

import io
import json
from importlib.metadata import version
from typing import Any

from apiflask import APIFlask
from flask import Request, Response, request
from flask.json.provider import DefaultJSONProvider
from flask.sessions import SecureCookieSessionInterface
from sqlalchemy import text
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.routing import IntegerConverter

from api import context, errors, features
from api.admin.metrics import metrics
from api.identity import logins, visitor, visitor_id
from api.live.topics import events_address
from api.ratings.scale import Scale
from api.returning import present_page
from api.tables.polls import TablePolls
from ladder.settings import Settings
from ladder.storage.database import Database
from referee.games import all_games

_SMALL_BODY_BYTES = 64 * 1024
"""The limit on every body except an upload, whose form may exceed the file by this much."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


class _Id(IntegerConverter):
    """Matches only numbers that fit the database's integers."""

    regex = r"[0-9]{1,15}"


class _Json(DefaultJSONProvider):
    sort_keys = False

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        try:
            return json.loads(s, **kwargs)
        except RecursionError:
            raise ValueError("nested too deeply") from None


class _Request(Request):
    def _get_file_stream(self, *details: Any, **more: Any) -> io.BytesIO:
        return io.BytesIO()  # Keep uploads in memory: they are small, and the disk may be full.


class _Cookies(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Any) -> bool:
        return request.is_secure


def create_app(settings: Settings) -> APIFlask:
    app = APIFlask(
        "api",
        title="Cardhall",
        version=version("cardhall"),
        spec_path=f"{context.API}/openapi.json",
        docs_path=None,  # Its page loads scripts from another host.
    )
    app.json, app.request_class, app.session_interface = _Json(app), _Request, _Cookies()
    if hops := settings.proxies:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=hops, x_proto=1)  # type: ignore[method-assign]
    app.config.update(
        OPENAPI_VERSION="3.1.0",
        SECURITY_SCHEMES={"BearerAuth": {"type": "http", "scheme": "bearer"}},
        SECRET_KEY=settings.cookie_key(),
        SESSION_COOKIE_NAME="cardhall",
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=settings.limits.upload_bytes + _SMALL_BODY_BYTES,
    )
    app.url_map.converters["int"] = _Id
    context.attach(app, settings, Database(settings, current_user_id=visitor_id))
    errors.attach(app)
    logins.init_app(app)
    app.before_request(_limit_small_bodies)
    app.after_request(_add_headers)
    features.attach(app)
    app.jinja_env.policies["json.dumps_kwargs"] = {}  # Zones are drawn in their game's order.
    app.add_template_global(Scale.for_ranking, "scale_covering")
    app.add_template_global(events_address)
    app.add_template_global(present_page)
    app.context_processor(_for_every_page)
    app.wsgi_app = TablePolls(app.wsgi_app, app.extensions["database"])  # type: ignore[assignment]
    app.get("/healthz")(app.doc(hide=True)(_healthz))
    app.get("/metrics")(app.doc(hide=True)(metrics))
    return app


def _for_every_page() -> dict[str, object]:
    return {"visitor": visitor(), "games": all_games()}


def _healthz() -> dict[str, str]:
    context.reader().execute(text("SELECT 1"))
    return {"status": "ok"}


def _limit_small_bodies() -> None:
    if request.method != "POST" or request.mimetype != "multipart/form-data":
        request.max_content_length = _SMALL_BODY_BYTES
        # A chunked body that is too long comes back cut short, with no error.
        if len(request.get_data()) >= _SMALL_BODY_BYTES:
            raise RequestEntityTooLarge


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
