"""Starts the sandbox's template first, so that it warms up while the command is still loading."""

import atexit
import gc
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from worker.seats.fork_servers import Templates

_begun: "dict[str, Templates]" = {}


def begin(game: str) -> None:
    """`game` is only a guess, since the arguments are not yet parsed."""
    from referee.games import NAMES
    from worker.seats.fork_servers import Templates

    if game in NAMES:
        _begun[game] = Templates([game])
        _begun[game].of_kind("python")
        atexit.register(_finish)


def templates_for(game: str) -> "Templates":
    from worker.seats.fork_servers import Templates

    return _begun.pop(game, None) or Templates([game])


def drop_unused() -> None:
    while _begun:
        _begun.popitem()[1].close()


def _finish() -> None:
    drop_unused()
    gc.freeze()  # The last collection takes as long as a deal, and no bot's files are open here.
