"""The page to go back to, after signing in or sending a form. It is always one of this site's."""

import re
from urllib.parse import urlsplit

from flask import request

# To a browser, "//host" and "/\host" are other sites, and it drops tabs and line breaks.
_OWN_PAGE = re.compile(r"/(?![/\\])[^\x00-\x1f\x7f]{0,1000}")


def own_page(address: str | None, default: str = "/") -> str:
    return address if address and _OWN_PAGE.fullmatch(address) else default


def referring_page() -> str:
    try:
        parts = urlsplit(request.referrer or "")
    except ValueError:
        return "/"
    return own_page(parts._replace(scheme="", netloc="").geturl())
