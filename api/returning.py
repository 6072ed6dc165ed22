"""The page to go back to, after signing in or sending a form. It is always one of this site's."""

import re
from urllib.parse import quote, urlencode, urlsplit

from flask import request

# To a browser, "//host" and "/\host" are other sites, and it drops tabs and line breaks.
_OWN_PAGE = re.compile(r"/(?![/\\])[^\x00-\x1f\x7f]{0,1000}")
_ACCOUNT_PAGES = ("pages.accounts", "pages.recovery", "pages.sign_on")


def own_page(address: str | None, default: str = "/") -> str:
    return address if address and _OWN_PAGE.fullmatch(address) else default


def referring_page() -> str:
    try:
        parts = urlsplit(request.referrer or "")
    except ValueError:
        return "/"
    return own_page(parts._replace(scheme="", netloc="").geturl())


def present_page() -> str | None:
    """Where signing in from this page should lead. The pages for signing in pass theirs on."""
    if (request.blueprint or "") in _ACCOUNT_PAGES:
        return request.args.get("next")
    if request.method != "GET":
        return referring_page()
    # An open page asks for its updates with `since`.
    query = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "since"])
    return f"{quote(request.path)}?{query}".removesuffix("?")
