"""A block played by freshly seated bots, so that it comes out the same in any process."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from referee.bots.limits import Limits
from referee.bots.log import Log, Message
from referee.bots.player import BotPlayer
from referee.bots.program import Program
from referee.bots.usage import BotUsage
from referee.loop import OnGames
from referee.match import Match, Results
from referee.player import Sitting
from worker.runtimes.registry import seat_bot
from worker.seats.fork_servers import ForkServers
from worker.seats.matches import play_on_one_core
from worker.seats.parallel import map_in_parallel, usable_cores

LONGEST_CHARACTER = 4
"""In bytes. A block's log is this much longer, so that only the match's log is ever cut."""


class BotSpec(NamedTuple):
    program: Program
    limits: Limits
    log_level: int = 0


class PlayedBlock(NamedTuple):
    results: Results
    usage: list[tuple[int, float, BotUsage, list[Message]]]
    """Each bot's decisions, CPU seconds, usage and messages."""


def play_block_anew(
    match: Match, block: range, specs: Sequence[BotSpec], fork_servers: ForkServers
) -> PlayedBlock:
    players = [
        seat_bot(
            match.game,
            program,
            Log(level, limits.log_bytes + LONGEST_CHARACTER),
            fork_servers,
            limits,
        )
        for program, limits, level in specs
    ]
    results = play_on_one_core(match, block, players)
    return PlayedBlock(
        results, [(p.decisions, p.cpu_seconds, p.usage, p.log.messages) for p in players]
    )


def play_on_all_cores(
    match: Match,
    specs: Sequence[BotSpec],
    players: Sequence[BotPlayer],
    fork_servers: ForkServers,
    on_games: OnGames | None = None,
    cores: int | None = None,
) -> Results:
    """Each block seats the bots anew. `players` only collect their decisions, CPU time and logs."""
    blocks, results = match.blocks(), Results()

    def play(number: int, own: ForkServers) -> PlayedBlock:
        return play_block_anew(match, blocks[number], specs, own)

    # A short last block is not worth the start of another fork server.
    cores = min(cores or usable_cores(), round(match.deals / match.block_size))
    with closing(
        map_in_parallel(play, len(blocks), cores, match.game.name, fork_servers)
    ) as played:
        for block in played:
            results.extend(block.results)
            if on_games:
                on_games(len(block.results.games))
            for player, (decisions, seconds, usage, messages) in zip(
                players, block.usage, strict=True
            ):
                player.decisions += decisions
                player.cpu_seconds += seconds
                player.usage.merge(usage)
                for deal, rotation, move, level, text in messages:
                    player.log.add(Sitting(deal, rotation, 0, "", [None] * move), level, text)
    return results
