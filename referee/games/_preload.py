"""Loads, in a sandbox's fork server, a game whose folder lies elsewhere.

A sandboxed bot reads no file, so it gets of that folder only what the rules import here.
"""

from importlib import import_module

from referee.games import _registry
from referee.games._sources import Source


def preload(argument: str) -> None:
    name, _, folder = argument.partition("=")
    if folder:
        _registry.add(Source(name, "folder", folder))
        _registry.get_game(name)
    else:
        import_module("referee.rules")
        _registry.withdraw({name: "a bot gets only its views, and cannot sample or simulate it"})
