"""Which names of `referee` an upload may import. The house bots' code is not among them."""

import re
from collections.abc import Iterable
from importlib import import_module

_PUBLIC_MODULE = re.compile(r"referee(\.(search|learning|games(\.(?!house\b)[a-z]\w*)*))?")


def private_import(module: str, names: Iterable[str]) -> str | None:
    """The private name that `from module import names` asks for, if there is one.

    >>> private_import("referee.games.rummy", ["is_winning", "_house"])
    'referee.games.rummy._house'
    >>> private_import("referee", ["debugmsg", "games"]), private_import("referee.loop", [])
    (None, 'referee.loop')
    """
    if module.partition(".")[0] != "referee":
        return None
    if not _PUBLIC_MODULE.fullmatch(module):
        return module
    imported = import_module(module)
    for name in names:
        is_listed = name == "*" or name in getattr(imported, "__all__", ())
        if not (is_listed or _PUBLIC_MODULE.fullmatch(f"{module}.{name}")):
            return f"{module}.{name}"
    return None
