"""Identifies a person at a table, by their token, their sign-in cookie or their guest cookie."""

import hashlib
import secrets

from flask import Response, request
from flask_wtf.csrf import validate_csrf
from wtforms import ValidationError  # type: ignore[import-untyped]

from api.context import API
from api.identity import browser_user_id, visitor_id
from ladder.errors import NotSignedInError
from ladder.tables.access import Person

_COOKIE = "cardhall-guest"
_YEAR = 365 * 86_400


def person() -> Person:
    if not request.path.startswith(f"{API}/"):
        return Person(visitor_id(), _hashed(request.cookies.get(_COOKIE)))
    if "Authorization" in request.headers or "X-CSRFToken" not in request.headers:
        return Person(visitor_id())
    # Trust the cookies only with a valid CSRF token, which a forged request cannot have.
    try:
        validate_csrf(request.headers["X-CSRFToken"])
    except ValidationError:
        raise NotSignedInError("this page is out of date; reload it") from None
    return Person(browser_user_id(), _hashed(request.cookies.get(_COOKIE)))


def as_guest(response: Response) -> Person:
    """Returns the visitor. One who is not signed in gets a guest cookie on `response`."""
    if visitor_id():
        return person()
    secret = request.cookies.get(_COOKIE) or secrets.token_urlsafe(24)
    response.set_cookie(
        _COOKIE, secret, _YEAR, httponly=True, samesite="Lax", secure=request.is_secure
    )
    return Person(None, _hashed(secret))


def _hashed(secret: str | None) -> str | None:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest() if secret else None
