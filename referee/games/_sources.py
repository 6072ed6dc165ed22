"""Where games come from: this folder, CARDHALL_GAMES, and installed packages."""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

SETTING = "CARDHALL_GAMES"
ENTRY_POINTS = "cardhall.games"
BUILT_IN, OPENSPIEL = "built-in", "openspiel"
RULES_FILES = ("rules.py", "_rules.py")
NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")
NAME_RULE = "a game's name is a small letter and then up to 39 small letters, digits or underscores"

_HERE = os.path.dirname(__file__)


class Source(NamedTuple):
    name: str
    kind: str
    """BUILT_IN, "folder", "package" or OPENSPIEL."""
    folder: str = ""
    problem: str = ""
    """Why it cannot be loaded, if that is known without trying."""


def rules_file(folder: str) -> str | None:
    return next((name for name in RULES_FILES if os.path.isfile(f"{folder}/{name}")), None)


NAMES = tuple(name for name in sorted(os.listdir(_HERE)) if rules_file(f"{_HERE}/{name}"))
"""The built-in games. `all_games` gives every game."""


def built_in(name: str) -> Source:
    return Source(name, BUILT_IN, os.path.join(_HERE, name))


def name_from(text: str) -> str:
    """
    >>> name_from("Oh-Hell")
    'oh_hell'
    """
    return re.sub(r"[- ]", "_", text.lower())


def in_folder(path: str, kind: str = "folder", name: str = "") -> Source:
    folder = os.path.abspath(os.path.expanduser(path))
    if os.path.basename(folder) in RULES_FILES:
        folder = os.path.dirname(folder)
    name, problem = name_from(name or os.path.basename(folder)), ""
    if not os.path.isdir(folder):
        problem = f"there is no folder {path}"
    elif not rules_file(folder):
        problem = f"the folder {path} holds no rules.py"
    elif not NAME.fullmatch(name):
        problem = NAME_RULE
    return Source(name, kind, folder, problem)


def configured() -> tuple[Source, ...]:
    return _configured(os.environ.get(SETTING, ""))


@cache
def _configured(setting: str) -> tuple[Source, ...]:
    return tuple(
        Source(entry, OPENSPIEL) if entry.startswith(f"{OPENSPIEL}.") else in_folder(entry)
        for entry in map(str.strip, setting.split(","))
        # Naming a game that is there anyway does no harm.
        if entry and (os.path.exists(entry) or not _is_offered(entry))
    )


def _is_offered(name: str) -> bool:
    is_name = NAME.fullmatch(name) is not None
    return is_name and (name in NAMES or any(source.name == name for source in installed()))


@cache
def installed() -> tuple[Source, ...]:
    """Slow, since it reads the metadata of every installed package."""
    return tuple(sorted(_entry_points()))


def _entry_points() -> Iterator[Source]:
    from importlib.metadata import entry_points
    from importlib.util import find_spec

    for entry in entry_points(group=ENTRY_POINTS):
        top, *below = entry.value.strip().split(".")
        spec = find_spec(top) if top.isidentifier() else None
        if spec and spec.submodule_search_locations:
            folder = os.path.join(next(iter(spec.submodule_search_locations)), *below)
            yield in_folder(folder, "package", entry.name)
        else:
            problem = f"its entry point must name a package, and names {entry.value}"
            yield Source(name_from(entry.name), "package", problem=problem)
