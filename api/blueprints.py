"""The two kinds of blueprint, and the check of identity that runs before every JSON route."""

from collections.abc import Callable
from typing import Any, TypeVar

from apiflask import APIBlueprint
from flask import current_app, request

from api.context import API
from api.identity import signed_in, visitor

MAIN_TAG = "Cardhall"
"""The OpenAPI tag of the routes that a bot's author needs first."""
TOKEN: Any = [{"BearerAuth": []}]
MAYBE_TOKEN: Any = [{}, *TOKEN]

View = TypeVar("View", bound=Callable[..., Any])


def page_blueprint(name: str) -> APIBlueprint:
    return APIBlueprint(name, __name__, enable_openapi=False)


def json_blueprint(name: str, tag: str, allows_guests: bool = False) -> APIBlueprint:
    """With `allows_guests`, the site's own pages may call these routes without a token.

    Each such route must then find out for itself who is asking.
    """
    blueprint = APIBlueprint(name, __name__, tag=tag)
    vars(blueprint)["allows_guests"] = allows_guests
    return blueprint


def needs_no_token(view: View) -> View:
    """Marks a POST route that anyone may call. Every other one needs a token."""
    vars(view)["needs_no_token"] = True
    return view


def check_identity() -> None:
    """Runs before the body is read, so a stranger gets 401 and not a complaint about the body."""
    if not (request.endpoint and request.path.startswith(API)):
        return
    if getattr(current_app.view_functions[request.endpoint], "needs_no_token", False):
        return
    blueprint = current_app.blueprints.get(request.blueprint or "")
    from_page = getattr(blueprint, "allows_guests", False) and "X-CSRFToken" in request.headers
    if request.method == "POST" and not from_page:
        signed_in()
    else:
        visitor()  # Refuses a token that is not valid.
