"""The check that an upload must pass. The server and `cardhall check` both run this."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from referee.bots.limits import Limits
from referee.bots.log import Log
from referee.bots.program import Program, house_program
from referee.bots.usage import BotUsage
from referee.errors import FoulError, InputError
from referee.folders import anchor_of
from referee.game import Game, Options
from referee.match import Foul, Match
from referee.records.record import Record
from referee.records.substitute import first_difference
from referee.reports import with_traceback
from sandbox.errors import SandboxError
from worker.runtimes.registry import RUNTIMES, seat_bot
from worker.seats.fork_servers import ForkServers
from worker.seats.matches import play_sandboxed

# The seed is fixed, so that a check gives the same verdict on every machine. Games against
# house:random run long, and so reach the rules that short games never do.
_SEED = "rehearsal"
_GAMES_AGAINST_ANCHOR, _GAMES_AGAINST_RANDOM = 8, 4


class Verdict(NamedTuple):
    error: str | None = None
    """Why the bot is rejected. For a foul in play, see also `foul` and `record`."""
    warning: str | None = None
    foul: Foul | None = None
    record: Record | None = None


def rehearse(
    game: Game,
    name: str,
    program: Program,
    fork_servers: ForkServers,
    limits: Limits,
    options: Options | None = None,
    seats: int | None = None,
    usage: BotUsage | None = None,
) -> Verdict:
    """By default, with the options and at the table of the game's ladder. Adds to `usage`."""
    usage, program = usage or BotUsage(), replace(program, public_only=True)
    table = Match(game, 1 if game.solitaire else seats or game.ladder_bots, _SEED, 1, options or {})
    # A second fork server lies elsewhere in memory, which exposes a bot that depends on addresses.
    others = fork_servers.second_set()
    player = seat_bot(game, program, Log(), fork_servers, limits)
    others.get(player.server_spec())
    try:
        player.check_loads()
    except FoulError as error:
        return Verdict(with_traceback(f"{error.kind}: {error.message}", error.traceback))
    except InputError as error:
        return Verdict(str(error))
    records = []
    for own_fork_servers in (fork_servers, others):
        for record in _play(table, name, program, own_fork_servers, fork_servers, limits, usage):
            if record.results.fouls:
                return _rejection(record)
            records.append(record)
    if usage.timed:
        return Verdict()
    for first, second in zip(records, records[len(records) // 2 :], strict=False):
        if difference := first_difference(first, second):
            return Verdict(
                warning=f"The bot did not repeat when rehearsed twice on one seed ({difference}). "
                "It will play, but its matches may come out differently when played again. The "
                f"usual cause is {RUNTIMES[program.language].why_unrepeatable}."
            )
    return Verdict()


def _play(
    table: Match,
    name: str,
    program: Program,
    own: ForkServers,
    shared: ForkServers,
    limits: Limits,
    usage: BotUsage,
) -> Iterator[Record]:
    game, opponents = table.game, table.bot_count - 1
    anchor = anchor_of(game).removeprefix("house:")
    for house, games in (
        {anchor: _GAMES_AGAINST_ANCHOR} | {"random": _GAMES_AGAINST_RANDOM}
    ).items():
        match = replace(
            table, seed=f"{_SEED} {house}", deals=max(1, games // len(table.rotations()))
        )
        players = [seat_bot(game, program, Log(), own, limits, trace_returns=True)]
        players += [
            seat_bot(game, house_program(game, house), Log(), shared, Limits())
            for _ in range(opponents)
        ]
        results = play_sandboxed(match, players)
        usage.merge(players[0].usage)
        yield Record(match, [name, *[f"house:{house}"] * opponents], results)


def _rejection(record: Record) -> Verdict:
    foul = record.results.fouls[0]
    if foul.bot != 0:
        raise SandboxError(f"{record.bots[foul.bot]} fouled in a rehearsal: {foul.message}")
    return Verdict(f"{foul.kind}: {foul.message}", foul=foul, record=record)
