"""Imports a game's folder, and finds the rules in it."""

import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType

from referee.errors import InputError, Shutdown, place_of
from referee.game import Game
from referee.games._sources import OPENSPIEL, Source, rules_file


def load(source: Source) -> Game:
    """Raises InputError, whatever is wrong with the game."""
    if source.problem:
        raise InputError(source.problem)
    try:
        game = _load(source)
        # Most slips show at once, and should then not reach a page or a ladder.
        game.start("cardhall", game.seats_for(game.ladder_bots), game.read_options({})).view(0)
    except (InputError, Shutdown):
        raise
    except (Exception, SystemExit) as error:
        cause = error.__cause__ or error
        text = cause.msg if isinstance(cause, SyntaxError) else str(cause)
        raise InputError(f"{type(cause).__name__}{place_of(cause)}: {text}") from error
    return game


def _load(source: Source) -> Game:
    if source.kind == OPENSPIEL:
        from referee.openspiel import load_openspiel

        return load_openspiel(source.name)
    package = f"{__package__}.{source.name}"
    if package in sys.modules and not os.path.samefile(
        sys.modules[package].__path__[0], source.folder
    ):
        for name in [name for name in sys.modules if f"{name}.".startswith(f"{package}.")]:
            del sys.modules[name]
    module = _rules_module(package, source.folder)
    if isinstance(game := vars(module).get("GAME"), Game):
        if game.name != source.name:
            raise InputError(f"its rules call it {game.name}, and its folder {source.name}")
        return game
    return _game_in(module, source.name, package)


def _rules_module(package: str, folder: str) -> ModuleType:
    return import_module(f"{package}.{str(rules_file(folder)).removesuffix('.py')}")


def _game_in(module: ModuleType, name: str, package: str) -> Game:
    from referee.rules import Rules
    from referee.rules._game import game_from

    values = vars(module).values()
    classes = [v for v in values if isinstance(v, type) and issubclass(v, Rules) and v is not Rules]
    if not classes:
        raise InputError("its rules.py defines no subclass of referee.rules.Rules")
    whole = [kind for kind in dict.fromkeys(classes) if not kind.__abstractmethods__]
    if not whole:
        missing = ", ".join(sorted(classes[-1].__abstractmethods__))
        raise InputError(f"{classes[-1].__name__} must define {missing}")
    return game_from(name, package, whole)


def package_spec(name: str, folder: str) -> ModuleSpec:
    spec = ModuleSpec(name, _PackageLoader(), origin=folder, is_package=True)  # type: ignore[arg-type]
    spec.submodule_search_locations = [folder]
    return spec


class _PackageLoader:
    """The package offers bots the public names of the rules, and those of any `__init__.py`."""

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        from referee.rules import View

        names, (folder,) = vars(module), module.__path__
        if os.path.isfile(path := os.path.join(folder, "__init__.py")):
            module.__file__ = path
            SourceFileLoader(module.__name__, path).exec_module(module)
        rules = _rules_module(module.__name__, folder)
        offered = {name: getattr(rules, name) for name in _public(rules)} | {"View": View}
        own = _public(module)
        names.update({name: value for name, value in offered.items() if name not in own})
        names["__all__"] = sorted({*own, *offered})


def _public(module: ModuleType) -> list[str]:
    names = vars(module)
    plain = [n for n, v in names.items() if n[0] != "_" and not isinstance(v, ModuleType)]
    return list(names.get("__all__", plain))
