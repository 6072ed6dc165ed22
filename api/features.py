"""Adds each feature's routes, pages and templates to the site.

A feature is a folder of `api`. Its `routes.py` holds its JSON routes, and each module whose name
ends in `pages` holds pages; both kinds keep their blueprint in `routes`. The file
`bots/templates/bot.html` is the template "bots/bot.html".
"""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from apiflask import APIBlueprint, APIFlask
from flask_wtf import CSRFProtect
from jinja2 import ChoiceLoader, FileSystemLoader, PrefixLoader

from api import repeats
from api.blueprints import check_identity, page_blueprint
from api.context import API

# The OpenAPI specification lists its tags in this order.
FEATURES = (
    "bots",
    "ratings",
    "matches",
    "accounts",
    "duels",
    "trials",
    "jobs",
    "contests",
    "rosters",
    "grades",
    "similarity",
    "tables",
    "games",
    "admin",
    "docs",
)
_FOLDER = Path(__file__).parent


def attach(app: APIFlask) -> None:
    csrf = CSRFProtect(app)
    app.before_request(check_identity)
    repeats.attach(app)
    for routes in _blueprints("routes.py"):
        # A cookie alone is no identity on a JSON route, so a forged request can do nothing.
        csrf.exempt(routes)
        app.register_blueprint(routes, url_prefix=API)
    pages = page_blueprint("pages")
    for routes in _blueprints("*pages.py"):
        pages.register_blueprint(routes)
    app.register_blueprint(pages)
    templates = {name: FileSystemLoader(_FOLDER / name / "templates") for name in FEATURES}
    app.jinja_loader = ChoiceLoader(
        [FileSystemLoader(_FOLDER / "templates"), PrefixLoader(templates)]
    )
    app.spec_processor(_list_each_tag_once)


def _blueprints(pattern: str) -> Iterator[APIBlueprint]:
    for feature in FEATURES:
        for path in sorted((_FOLDER / feature).glob(pattern)):
            yield import_module(f"api.{feature}.{path.stem}").routes


def _list_each_tag_once(spec: Any) -> Any:
    """APIFlask lists a tag once for each blueprint that has it."""
    spec["tags"] = list({tag["name"]: tag for tag in spec["tags"]}.values())
    return spec
