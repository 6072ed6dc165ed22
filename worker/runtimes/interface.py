"""What a language supplies, so that bots can be written in it."""

from abc import ABC, abstractmethod
from enum import IntEnum
from importlib.resources import files
from typing import TYPE_CHECKING

from referee.bots.log import Log
from referee.bots.program import Program
from referee.bots.uploads import Upload
from referee.errors import InputError
from referee.folders import anchor_of, game_file
from referee.game import Game

if TYPE_CHECKING:
    from referee.bots.player import BotPlayer
    from sandbox.host.selftest import Wall
    from worker.seats.player import SandboxedPlayer


class Claim(IntEnum):
    """How sure a runtime is that an upload is written for it. The surest takes it."""

    NONE, WEAK, USUAL, CERTAIN = range(4)


class Runtime(ABC):
    """One language.

    The site, and the command on macOS and Windows, use runtimes too. So a runtime imports the
    sandbox only inside the methods that need it.
    """

    name: str
    """As in `Program.language`."""
    title: str
    suffix: str
    """The usual ending of a source file's name."""
    why_unrepeatable: str
    """The usual reason that a bot plays one seed in two ways."""
    runs_in_process = False
    """Whether `--trusted` can run such a bot. If so, the runtime overrides `seat_in_process`."""
    is_safe_in_process = False
    """Whether that also holds a stranger's bot, and so will do where there is no sandbox."""
    is_binary = False
    """Whether an upload is a built program. Any source beside it is then unverified."""

    @property
    def languages(self) -> dict[str, str]:
        """Those of its starters, as in `cardhall new --language NAME`, each with its suffix."""
        return {self.name: self.suffix}

    def recognise(self, upload: Upload) -> Claim:
        is_own = any(path.lower().endswith(self.suffix) for path in upload.files)
        return Claim.USUAL if is_own else Claim.NONE

    def build(self, upload: Upload) -> Upload | None:
        """On the author's machine: what to upload, if these files are source to be built first."""
        return None

    @abstractmethod
    def prepare(self, upload: Upload) -> Program:
        """The files as the runtime wants them, none yet parsed. Raises InputError."""

    @abstractmethod
    def player_class(self) -> "type[SandboxedPlayer]":
        """What seats such a bot in the sandbox."""

    def seat_in_process(self, game: Game, program: Program, log: Log) -> "BotPlayer":
        raise InputError(f"--trusted cannot run a {self.title} player, which needs the sandbox")

    def self_test(self) -> "list[Wall]":
        """Tries whatever the runtime needs of this machine besides the sandbox itself."""
        return []

    def plays(self, game: Game) -> bool:
        return game_file(game, f"starter{self.suffix}").exists()

    def starter(self, game: Game, filename: str) -> bytes:
        """The bot that a new author begins with. It mentions its own file by name."""
        if not self.plays(game):
            raise InputError(f"{game.name} bots cannot be written in {self.title}")
        source = game_file(game, f"starter{self.suffix}").read_bytes()
        source = source.replace(b"THIS_GAME", game.name.encode())
        return source.replace(b"THIS_FILE", filename.encode(errors="replace"))

    def search_starter(self, game: Game, filename: str) -> bytes:
        """A starter that searches. One file serves every game."""
        path = files("referee.search") / f"_starter{self.suffix}"
        if not path.is_file():
            raise InputError(f"there is no search starter for {self.title} bots; use Python")
        if game.sample is None:
            raise InputError(f"{game.name} does not say how to sample a game, which search needs")
        words = [game.name, filename, *[anchor_of(game)] * (game.ladder_bots - 1)]
        return path.read_bytes().replace(b"THIS_MATCH", " ".join(words).encode(errors="replace"))
