"""Starts the fork server first, so that it warms up while the command is still loading."""

import atexit
import gc
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from worker.seats.fork_servers import ForkServers

_begun: "dict[str, ForkServers]" = {}


def begin(game: str) -> None:
    """`game` is only a guess, since the arguments are not yet parsed."""
    from referee.games import NAMES
    from worker.runtimes.python.servers import server_spec
    from worker.seats.fork_servers import ForkServers

    if game in NAMES:
        _begun[game] = ForkServers([game])
        _begun[game].get(server_spec([game]))
        atexit.register(_finish)


def fork_servers_for(game: str) -> "ForkServers":
    from worker.seats.fork_servers import ForkServers

    return _begun.pop(game, None) or ForkServers([game])


def drop_unused() -> None:
    while _begun:
        _begun.popitem()[1].close()


def _finish() -> None:
    drop_unused()
    gc.freeze()  # Skips the collection at exit, which takes as long as a deal.
