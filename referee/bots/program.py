"""A bot's files, unpacked but not yet parsed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from referee.errors import InputError
from referee.game import Game

HOUSE_BOTS = ("random", "greedy", "expert")
_GAMES_FOLDER = Path(__file__).parent.parent / "games"


@dataclass(frozen=True)
class Program:
    files: Mapping[str, bytes]
    """Contents by relative path, with forward slashes. Source files are in UTF-8."""
    language: str = "python"
    """The name of its runtime."""
    folder: Path | None = None
    """Where those paths start on this machine, if anywhere, so that a debugger finds them."""

    @cached_property
    def mentions_numpy(self) -> bool:
        """Decided without parsing, which only the sandbox may do."""
        return any(b"numpy" in data for data in self.files.values())


def game_file(game: Game, name: str) -> Path:
    return _GAMES_FOLDER / game.name / name


def house_program(game: Game, name: str) -> Program:
    """A house bot is a source file like any upload, and runs in the sandbox like one."""
    if name not in HOUSE_BOTS:
        known = ", ".join(f"house:{house}" for house in HOUSE_BOTS)
        raise InputError(f"there is no house:{name[:40]}; the house bots are {known}")
    path = game_file(game, f"_house/{name}.py")
    return Program({path.name: path.read_bytes()}, folder=path.parent)
