"""Plays a match between sandboxed bots."""

from collections.abc import Sequence

from referee.loop import OnGames, play_block
from referee.match import Match, Results
from referee.player import Player
from sandbox.host.cores import children_first, one_core


def play_sandboxed(
    match: Match, players: Sequence[Player], on_games: OnGames | None = None
) -> Results:
    results = Results()
    for block in match.blocks():
        results.extend(play_on_one_core(match, block, players, on_games))
    return results


def play_on_one_core(
    match: Match, block: range, players: Sequence[Player], on_games: OnGames | None = None
) -> Results:
    with one_core(), children_first():
        return play_block(match, block, players, on_games)
