"""Turns the BOT arguments of a command into players."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from cardhall.local.head_start import drop_unused, fork_servers_for
from referee.bots.limits import Limits
from referee.bots.log import Log
from referee.bots.player import BotPlayer
from referee.bots.program import Program, house_program
from referee.errors import FoulError, InputError
from referee.game import Game
from referee.loop import OnGames, play_match
from referee.match import Match, Results
from referee.player import Player
from referee.reports import with_traceback
from worker.runtimes.registry import RUNTIMES, read_program, seat_bot, to_upload, unpack

if TYPE_CHECKING:
    from worker.blocks import BotSpec
    from worker.seats.fork_servers import ForkServers

HUMAN = "human"
_HOUSE = "house:"


def bot_name(argument: str) -> str:
    if argument == HUMAN or argument.startswith(_HOUSE):
        return argument
    path = Path(argument)
    return path.resolve().name if path.is_dir() else path.stem.removesuffix(".tar")


def read_bot(game: Game, argument: str, limits: Limits, as_uploaded: bool = False) -> Program:
    """`as_uploaded` zips a folder first, so that it meets every limit that an upload does."""
    if argument.startswith(_HOUSE):
        return house_program(game, argument.removeprefix(_HOUSE))
    if as_uploaded:
        return unpack(*to_upload(Path(argument), limits), limits)
    return read_program(Path(argument), limits)


def require_linux() -> None:
    if sys.platform != "linux":
        raise InputError(
            "the sandbox needs Linux; here, `play` and `replay` run your own bots with --trusted"
        )


@contextmanager
def seating_for_command(game: Game, trusted: bool) -> Iterator["Seating"]:
    has_sandbox = sys.platform == "linux" and not trusted
    with fork_servers_for(game.name) if has_sandbox else nullcontext() as fork_servers:
        drop_unused()
        yield Seating(game, fork_servers, trusted)


def check_params_read(argument: str, player: Player, results: Results) -> None:
    """For the first bot. A misspelt name would otherwise compare a bot with itself unnoticed."""
    if not isinstance(player, BotPlayer) or any(foul.bot == 0 for foul in results.fouls):
        return  # The foul may be why, and says more.
    if unread := sorted(player.program.params.keys() - player.usage.params_read):
        names = ", ".join(unread)
        raise InputError(f"{argument} never read the parameter {names} with referee.param")


class Seating:
    """Seats bots in the sandbox or, with no fork servers, in this process."""

    def __init__(
        self, game: Game, fork_servers: "ForkServers | None", trusted: bool = False
    ) -> None:
        self._game, self.fork_servers, self._trusted = game, fork_servers, trusted
        self._limits = Limits.from_environment()
        self._seated: dict[Player, tuple[Program, Limits, int]] = {}

    def seat(
        self,
        argument: str,
        log_level: int,
        trace_returns: bool = False,
        params: Mapping[str, str] | None = None,
    ) -> BotPlayer:
        """Raises InputError if the bot cannot be read or loaded."""
        limits = Limits() if argument.startswith(_HOUSE) else self._limits
        program = replace(read_bot(self._game, argument, limits), params=params or {})
        log = Log(log_level, limits.log_bytes)
        player: BotPlayer
        if self.fork_servers is None:
            runtime = RUNTIMES[program.language]
            if not (self._trusted or runtime.is_safe_in_process or argument.startswith(_HOUSE)):
                require_linux()
            player = runtime.seat_in_process(self._game, program, log)
        else:
            player = seat_bot(self._game, program, log, self.fork_servers, limits, trace_returns)
        if not argument.startswith(_HOUSE):
            try:
                player.check_loads()
            except FoulError as error:
                cause = with_traceback(f"{error.kind}: {error.message}", error.traceback)
                raise InputError(f"{argument} is refused: {cause}") from None
        self._seated[player] = (program, limits, log_level)
        return player

    def bot_spec(self, player: Player) -> "BotSpec":
        """What another process needs in order to seat the same bot."""
        from worker.blocks import BotSpec

        return BotSpec(*self._seated[player])

    def play(
        self,
        match: Match,
        players: Sequence[Player],
        on_games: OnGames | None = None,
        cores: int | None = None,
    ) -> Results:
        if self.fork_servers is None:
            return play_match(match, players)
        from worker.seats.matches import play_sandboxed

        bots = [player for player in players if isinstance(player, BotPlayer)]
        if len(bots) < len(players) or match.deals <= match.block_size:
            return play_sandboxed(match, players, on_games)
        from worker.blocks import play_on_all_cores

        specs = list(map(self.bot_spec, bots))
        return play_on_all_cores(match, specs, bots, self.fork_servers, on_games, cores)
