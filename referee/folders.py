"""The files of a game's folder, and the defaults for those that it leaves out.

Any of the names may begin with an underscore, which keeps a built-in game's file from bots.
"""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from referee import defaults
from referee.game import Game

ANCHORS = ("house:greedy", "house:random")
"""The first of these that a game has is fixed at 1500, and fills any seats that need filling."""
HOUSE_BOTS = ("random", "greedy", "expert", "master")
"""The usual names, the weakest first. `house_bots` gives those of one game."""
_DEFAULTS = Path(defaults.__file__).parent


def folder_of(game: Game) -> Path:
    return Path(import_module(game.package).__path__[0])


def own_file(game: Game, name: str) -> Path | None:
    folder = folder_of(game)
    return next((path for path in (folder / name, folder / f"_{name}") if path.exists()), None)


def game_file(game: Game, name: str) -> Path:
    """The game's own file or else the default, which may not exist either."""
    return own_file(game, name) or _DEFAULTS / name


def web_folder(game: Game, name: str) -> Path:
    """Where to look for a file that a browser asks for. `name` may be hostile."""
    own = game_file(game, "web")
    is_default = name in ("drawing.js", "controls.js", "style.css") and not (own / name).exists()
    return _DEFAULTS / "web" if is_default else own


def game_module(game: Game, name: str) -> ModuleType:
    own = own_file(game, f"{name}.py")
    return import_module(f"{game.package}.{own.stem}" if own else f"{defaults.__name__}.{name}")


def house_bots(game: Game) -> list[str]:
    """Their names, without "house:"."""
    files = [*game_file(game, "house").glob("[a-z]*.py"), *_DEFAULTS.glob("house/[a-z]*.py")]
    names = {path.stem for path in files if path.stem.isidentifier()}
    return [name for name in HOUSE_BOTS if name in names] + sorted(names - {*HOUSE_BOTS})


def anchor_of(game: Game) -> str:
    names = house_bots(game)
    return next(name for name in ANCHORS if name.removeprefix("house:") in names)
