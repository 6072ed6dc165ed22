"""The manual's pages, from their one copy in docs/ or in a game's folder.

A page's address is its name alone, so that it lasts when the page moves to another folder.
"""

import posixpath
import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from api.blueprints import page_blueprint
from api.context import game_at
from ladder.errors import NotFoundError
from referee.folders import folder_of, game_file
from referee.games import all_games, game_names

routes = page_blueprint("manual")

_PACKAGE = Path(__file__).parent.parent
_FOLDER = _PACKAGE / "manual" if (_PACKAGE / "manual").is_dir() else _PACKAGE.parent / "docs"
"""A wheel carries docs/ inside this package."""


class Text(NamedTuple):
    title: str
    sections: list[tuple[str, str]]
    """The anchor and the heading of each section."""
    html: Markup
    moved: list[tuple[str, str]]
    """The anchor of each section that the page once had, and the address of its subject."""


@routes.get("/games/<name>/rules")
def rules(name: str) -> str:
    return render_template("docs/rules.html", game=game_at(name), text=_text(f"games/{name}"))


@routes.get("/manual/")
def index() -> str:
    return render_template("docs/manual.html", text=_text("README"))


@routes.get("/manual/<path:name>")
def page(name: str) -> ResponseReturnValue:
    if name.removeprefix("games/") in game_names():
        return redirect(url_for(".rules", name=name.removeprefix("games/")))
    return render_template("docs/manual.html", text=_text(name))


def _files() -> dict[str, Path]:
    """A game's manual.md is the page games/NAME, and a PAGE.md that it links to games/NAME-PAGE."""
    files = {path.stem: path for path in _FOLDER.rglob("*.md")}
    for game in all_games():
        files[f"games/{game.name}"] = manual = game_file(game, "manual.md")
        for page in re.findall(r"\]\(([\w-]+)\.md", _read(manual)):
            if page != "manual" and (path := folder_of(game) / f"{page}.md").is_file():
                files[f"games/{game.name}-{page}"] = path
    return files


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


@cache
def _text(name: str) -> Text:
    if name not in (files := _files()):
        raise NotFoundError(f"the manual has no page {name[:40]!r}")
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(_read(files[name]))
    has_title = bool(tokens) and tokens[0].tag == "h1"
    title, body = (_words(tokens[1]), tokens[3:]) if has_title else (name, tokens)
    sections = []
    for token, following in pairwise(body):
        token.attrs.pop("style", None)  # A column's alignment, which the security policy forbids.
        if token.type == "heading_open":
            token.attrs["id"] = anchor = re.sub(r"[^\w -]", "", _words(following).lower()).replace(
                " ", "-"
            )
            if token.tag == "h2":
                sections.append((anchor, _words(following)))
        if token.children:
            token.children = [
                _relinked(t, name, files) for t in token.children if t.type != "image"
            ]
    html = markdown.renderer.render(body, markdown.options, {})
    html = html.replace("<table>", '<div class="wide" tabindex="0"><table>')
    html = html.replace("<pre>", '<pre tabindex="0">')  # So that a keyboard can scroll it.
    return Text(title, sections, Markup(html.replace("</table>", "</table></div>")), _moved(name))


def _moved(name: str) -> list[tuple[str, str]]:
    rows = (line.split() for line in _read(_FOLDER / "moved.txt").splitlines())
    return [
        (row[0].partition("#")[2], f"/manual/{row[1]}")
        for row in rows
        if row[0].startswith(f"{name}#")
    ]


def _words(inline: Token) -> str:
    return inline.content.replace("`", "")


def _relinked(token: Token, name: str, files: dict[str, Path]) -> Token:
    """Points a link at the manual's page on this site.

    A link to any other file loses its target.
    """
    path, mark, anchor = str(token.attrs.get("href", "")).partition("#")
    if path and "://" not in path and not path.startswith("/"):
        target = _page_at(posixpath.normpath(posixpath.join(_folder_of(name, files[name]), path)))
        token.attrs = {"href": f"/manual/{target}{mark}{anchor}"} if target in files else {}
    return token


def _folder_of(name: str, file: Path) -> str:
    """Where the page lies in the repository, or would if its game were built in."""
    if name.startswith("games/"):
        return f"referee/{name.partition('-')[0]}"
    return f"docs/{file.parent.relative_to(_FOLDER).as_posix()}"


def _page_at(path: str) -> str | None:
    match path.removesuffix(".md").split("/"):
        case ["docs", *_, page]:
            return page
        case ["referee", "games", game, page]:
            return f"games/{game}" if page == "manual" else f"games/{game}-{page}"
    return None
