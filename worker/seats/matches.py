"""Plays a match between sandboxed bots."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from referee.loop import OnGames, play_block
from referee.match import Match, Results
from referee.player import Player
from sandbox.host.cores import children_first, one_core


class _Core(threading.local):
    def __init__(self) -> None:
        self.users, self.claim = 0, ExitStack()


_core = _Core()


@contextmanager
def on_one_core() -> Iterator[None]:
    """Matches that take turns in one thread share its core, and may end in any order."""
    _core.users += 1
    try:
        if _core.users == 1:
            _core.claim.enter_context(one_core())
            _core.claim.enter_context(children_first())
        yield
    finally:
        _core.users -= 1
        if not _core.users:
            _core.claim.close()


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
    with on_one_core():
        return play_block(match, block, players, on_games)
