"""The fork servers of Python bots. `cardhall play` starts one before it imports anything slow."""

from collections.abc import Sequence

from referee.games import NAMES, source_of
from worker.seats.fork_servers import ServerSpec

_GUEST = "worker.runtimes.python.guest"


def server_spec(games: Sequence[str], with_numpy: bool = False) -> ServerSpec:
    rules = tuple(map(_preload, games))
    if with_numpy:
        return ServerSpec(_GUEST, (*rules, "sandbox.inside.with_numpy"), ("referee", "numpy"))
    return ServerSpec(_GUEST, rules, ("referee",), keep_when_idle=set(games) <= set(NAMES))


def _preload(game: str) -> str:
    if game in NAMES:
        return f"referee.games.{game}._rules"
    source = source_of(game)
    return f"referee.games._preload:{game}={source.folder if source else ''}"
