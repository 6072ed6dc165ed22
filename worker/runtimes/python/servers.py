"""The fork servers of Python bots. `cardhall play` starts one before it imports anything slow."""

from collections.abc import Sequence

from worker.seats.fork_servers import ServerSpec

_GUEST = "worker.runtimes.python.guest"


def server_spec(games: Sequence[str], with_numpy: bool = False) -> ServerSpec:
    rules = tuple(f"referee.games.{name}._rules" for name in games)
    if with_numpy:
        return ServerSpec(_GUEST, (*rules, "sandbox.inside.with_numpy"), ("referee", "numpy"))
    return ServerSpec(_GUEST, rules, ("referee",), keep_when_idle=True)
