"""Single sign-on by OpenID Connect. Authlib checks the state, the nonce and the ID token."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import current_app, redirect, render_template, request, url_for
from flask import session as cookie
from flask.typing import ResponseReturnValue

from api.blueprints import page_blueprint
from api.context import database, settings, site
from api.errors import status_of
from api.identity import address, sign_browser_in, signed_in, visitor_id
from api.returning import own_page
from ladder.accounts import throttle
from ladder.errors import ForbiddenError, NotFoundError, NotSignedInError, UpstreamError
from ladder.rosters import sign_on
from referee.errors import InputError

log = logging.getLogger(__name__)
routes = page_blueprint("sign_on")

_LANDING = "/contests"
_TIMEOUT_SECONDS = 10
_NAMING_SECONDS = 900


@routes.before_request
def _require_provider() -> None:
    if not settings().oidc_issuer:
        raise NotFoundError("this server has no single sign-on")


@contextmanager
def _provider() -> Iterator[Any]:
    # Imported here, since most servers never need them.
    from authlib.common.errors import AuthlibBaseError
    from authlib.integrations.flask_client import OAuth
    from requests import RequestException

    issuer = settings().oidc_issuer.rstrip("/")
    terms = {"scope": "openid email", "code_challenge_method": "S256"}
    try:
        yield OAuth(current_app).register(
            "provider",
            client_id=settings().oidc_client_id,
            client_secret=settings().oidc_client_secret.get_secret_value() or None,
            server_metadata_url=f"{issuer}/.well-known/openid-configuration",
            client_kwargs=terms | {"default_timeout": _TIMEOUT_SECONDS},
        )
    except AuthlibBaseError as error:
        raise NotSignedInError(
            f"single sign-on failed ({str(error.error)[:60]}); try again"
        ) from None
    except RequestException as error:
        log.error("the sign-on provider failed: %s", error)
        raise UpstreamError("the sign-on provider does not answer; try again shortly") from None


@routes.route("/sso", methods=["GET", "POST"])
def start() -> ResponseReturnValue:
    """A POST connects the visitor's own account, and so needs the form's CSRF token."""
    cookie["connecting"] = signed_in().id if request.method == "POST" else None
    cookie["next"] = own_page(request.args.get("next"), _LANDING)
    with database().write() as session:
        throttle.spend(session, "sign_ins", address())
    with _provider() as provider:
        onward: ResponseReturnValue = provider.authorize_redirect(site() + url_for(".callback"))
    return onward


@routes.get("/sso/callback")
def callback() -> ResponseReturnValue:
    with _provider() as provider:
        token = provider.authorize_access_token()
        if not (claims := token.get("userinfo")):
            raise UpstreamError("the sign-on provider sent no ID token")
        subject = f"{claims['iss']} {claims['sub']}"
        # A provider may keep the address out of the ID token.
        if "email" not in claims and provider.server_metadata.get("userinfo_endpoint"):
            claims = provider.userinfo(token=token)
    if not (claims.get("email") and claims.get("email_verified") in (True, "true")):
        raise ForbiddenError("the sign-on provider has no verified address for you")
    identity = sign_on.Identity(subject, str(claims["email"]).lower())
    own = visitor_id() if cookie.pop("connecting", None) == visitor_id() else None
    with database().write() as session:
        user = sign_on.sign_on(session, identity, own)
    if user is None:
        cookie["newcomer"] = [*identity, time.time() + _NAMING_SECONDS]
        return redirect(url_for(".choose_name"), 303)
    sign_browser_in(user)
    return redirect(cookie.pop("next", _LANDING), 303)


@routes.route("/sso/name", methods=["GET", "POST"])
def choose_name() -> ResponseReturnValue:
    """The name is not made from the address, which classmates must not learn."""
    subject, email, expires = cookie.get("newcomer", ["", "", 0])
    if time.time() > expires:
        raise NotSignedInError("that took too long; sign in again")
    if request.method != "POST":
        return render_template("accounts/choose_name.html", email=email)
    try:
        with database().write() as session:
            identity = sign_on.Identity(subject, email)
            user = sign_on.sign_up(session, identity, request.form.get("name", ""))
    except InputError as error:
        page = render_template("accounts/choose_name.html", email=email, error=error)
        return page, status_of(error)
    del cookie["newcomer"]
    sign_browser_in(user)
    return redirect(cookie.pop("next", _LANDING), 303)
