"""What a request can reach: the settings and the database."""

from typing import TypeVar

from flask import Flask, current_app, g, request
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ladder.errors import NotFoundError
from ladder.ratings.models import Ladder
from ladder.settings import Settings
from ladder.storage.database import Database
from referee.errors import InputError
from referee.game import Game
from referee.games import get_game

API = "/api/v1"
T = TypeVar("T")


def attach(app: Flask, settings: Settings, database: Database) -> None:
    app.extensions.update(settings=settings, database=database)
    app.teardown_appcontext(lambda error: g.pop("reader").close() if "reader" in g else None)


def settings() -> Settings:
    found: Settings = current_app.extensions["settings"]
    return found


def database() -> Database:
    found: Database = current_app.extensions["database"]
    return found


def site() -> str:
    """The site's address, for links that leave it."""
    return (settings().public_url or request.url_root).rstrip("/")


def reader() -> Session:
    """This request's session for reading. Changes go through `database().write()`."""
    if "reader" not in g:
        g.reader = database().read()
    session: Session = g.reader
    return session


def page_of(query: Select[T], page: int, size: int) -> tuple[list[T], bool]:
    """Returns one page of rows, and whether more follow. It avoids a slow count of all rows."""
    rows = list(reader().scalars(query.offset((page - 1) * size).limit(size + 1)))
    return rows[:size], len(rows) > size


def ladder_at(name: str) -> str:
    """The game that a URL names, even one that is gone and has left only its results."""
    try:
        return game_at(name).name
    except NotFoundError:
        kept = select(Ladder.name).where(Ladder.name == name, Ladder.game == name)
        if name.isprintable() and reader().scalar(kept):
            return name
        raise


def game_at(name: str) -> Game:
    """Returns the game that a URL names. An unknown name gives 404."""
    try:
        return get_game(name)
    except InputError as error:
        raise NotFoundError(str(error)) from None
