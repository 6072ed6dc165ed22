"""Finds a game by its name, and remembers why one cannot be played."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from referee.errors import InputError, UnavailableGameError
from referee.games import _sources
from referee.games._sources import BUILT_IN, OPENSPIEL, SETTING, Source
from referee.games._sources import NAMES as NAMES

if TYPE_CHECKING:  # The names are needed before anything else has loaded.
    from importlib.machinery import ModuleSpec

    from referee.game import Game

_added: dict[str, Source] = {}
_loaded: "dict[Source, Game | str]" = {}
"""Each game that was tried, or why it did not load."""
_withdrawn: dict[str, str] = {}


def add(source: Source) -> None:
    """Offers a game in this process alone, ahead of any other of its name."""
    _added[source.name] = source


def withdraw(reasons: Mapping[str, str]) -> None:
    """From now on this process refuses just these games, for these reasons."""
    _withdrawn.clear()
    _withdrawn.update(reasons)


def withdrawn() -> list[str]:
    return list(_withdrawn)


def source_of(name: str) -> Source | None:
    """Looks in the quickest places first."""
    if name in _added:
        return _added[name]
    if name in NAMES:
        return _sources.built_in(name)
    for sources in (_sources.configured, _sources.installed):
        for source in sources():
            if source.name == name:
                return source
    return None


def get_game(name: str) -> "Game":
    """Raises UnavailableGameError."""
    if name in _withdrawn:
        raise UnavailableGameError(f"{name} cannot be played: {_withdrawn[name]}")
    if (source := source_of(name)) is None:
        raise UnavailableGameError(_unknown(name))
    if source not in _loaded:
        _loaded[source] = _load(source)
    game = _loaded[source]
    if isinstance(game, str):
        raise UnavailableGameError(f"{name} cannot be played: {game}")
    return game


def _load(source: Source) -> "Game | str":
    if source.kind == BUILT_IN:  # With no look at the disk, which a sandboxed bot may not take.
        game: Game = import_module(f"{__package__}.{source.name}._rules").GAME
        return game
    from referee.games._loading import load

    try:
        return load(source)
    except InputError as error:
        return str(error)


def _unknown(name: str) -> str:
    from difflib import get_close_matches

    names = game_names()
    close = get_close_matches(name[:40].lower(), names, n=1)
    hint = f"did you mean {close[0]}? " if close else ""
    advice = f"; to add one, name it in {SETTING} where it is to be played" * (not close)
    return f"unknown game {name[:40]!r}; {hint}the games are: {', '.join(names)}{advice}"


def _all_sources() -> list[Source]:
    sources = [*map(_sources.built_in, NAMES), *_sources.configured(), *_sources.installed()]
    return list(dict.fromkeys(sources))


def all_games() -> "list[Game]":
    """Every game that can be played, in the order that the site shows them."""
    games = []
    for name in dict.fromkeys(source.name for source in _all_sources()):
        with suppress(UnavailableGameError):
            games.append(get_game(name))
    return sorted(games, key=lambda game: game.order)


def game_names() -> list[str]:
    return [game.name for game in all_games()]


def problems() -> list[str]:
    """A sentence for each game that is offered and cannot be played."""
    found = []
    for source in _all_sources():
        used = source_of(source.name)
        if used and used.folder != source.folder:
            found.append(
                f"the game in {source.folder} is left out: "
                f"{used.folder} already has the name {source.name}"
            )
            continue
        try:
            get_game(source.name)
        except UnavailableGameError as error:
            found.append(str(error))
    return found


class _Finder:
    """Lets `import referee.games.NAME` find a game whose folder lies elsewhere."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _: object = None) -> "ModuleSpec | None":
        parent, _, game = name.rpartition(".")
        source = source_of(game) if parent == __package__ else None
        if source is None or source.problem or source.kind == OPENSPIEL:
            return None
        from referee.games._loading import package_spec

        return package_spec(name, source.folder)


sys.meta_path.append(_Finder)
