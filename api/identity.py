"""Identifies the visitor: by a token on the JSON routes, and by a cookie on the pages."""

import ipaddress

from flask import Response, g, request
from flask import session as cookie
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user

from api.context import API, database, reader
from ladder.accounts import admission, credentials
from ladder.accounts.accounts import SUSPENDED, token_owner
from ladder.accounts.models import User
from ladder.bots.models import Bot
from ladder.contests.access import may_read_bot
from ladder.errors import ForbiddenError, NotSignedInError

logins = LoginManager()


class _Login(UserMixin):  # type: ignore[misc]
    def __init__(self, user: User, secret: str) -> None:
        self.id, self.user = secret, user


@logins.user_loader  # type: ignore[untyped-decorator]
def _load_login(secret: str) -> _Login | None:
    user = credentials.session_owner(reader(), secret)
    return _Login(user, secret) if user else None


def browser_user_id() -> int | None:
    """Who the cookie says is signed in, at less cost than loading them."""
    secret = cookie.get("_user_id")
    return credentials.session_owner_id(reader(), secret) if secret else None


def sign_browser_in(user: User) -> None:
    """Also ends the session that the browser had before."""
    with database().write() as session:
        credentials.end_session(session, cookie.get("_user_id", ""))
        secret = credentials.start_session(session, user)
    login_user(_Login(user, secret))
    g.signed_in_id = user.id


def sign_browser_out() -> None:
    """Ends the session on the server too, so that a copy of the cookie is worth nothing."""
    with database().write() as session:
        credentials.end_session(session, cookie.get("_user_id", ""))
    logout_user()
    cookie.clear()


def visitor() -> User | None:
    if "visitor" not in g:
        by_token = request.path.startswith(f"{API}/")
        g.visitor = _token_holder() if by_token else getattr(current_user, "user", None)
    user: User | None = g.visitor
    return user


def visitor_id() -> int | None:
    return user.id if (user := visitor()) else None


def _token_holder() -> User | None:
    if not (header := request.headers.get("Authorization")):
        return None
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer" or not (user := token_owner(reader(), token.strip())):
        raise NotSignedInError(f"the token is not valid; POST {API}/tokens gives a new one")
    if user.suspended:
        raise ForbiddenError(SUSPENDED)
    return user


def signed_in() -> User:
    if (user := visitor()) is None:
        how = (
            "send the header 'Authorization: Bearer TOKEN'" if request.path.startswith(API) else ""
        )
        raise NotSignedInError(f"this needs an account; {how or 'sign in first'}")
    return user


def confirmed(password: str) -> User:
    """Checks the password again, so that a stolen token or an unattended browser is not enough."""
    return admission.sign_in(database(), address(), signed_in().sign_in_name, password)


def address() -> str:
    """The address that rate limits count against. For IPv6 it is the subscriber's whole /64."""
    try:
        found = ipaddress.ip_address(request.remote_addr or "")
    except ValueError:
        return "unknown"
    if isinstance(found, ipaddress.IPv4Address):
        return str(found)
    return str(found.ipv4_mapped or ipaddress.IPv6Network((int(found), 64), strict=False))


def owns(bot: Bot) -> bool:
    """For a contest's entry, the owner's team and the staff count as owners."""
    return may_read_bot(reader(), bot, visitor_id())


def require_owner(bot: Bot) -> Bot:
    signed_in()
    if not owns(bot):
        raise ForbiddenError(f"only the owner of bot {bot.id} may do that")
    return bot


def never_cached(response: Response) -> Response:
    """For pages that hold personal data or a secret."""
    response.headers["Cache-Control"] = "private, no-store"
    return response
