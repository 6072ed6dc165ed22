"""The rules of the games, the match loop and records.

Bots may rely on `debugmsg` and on the names in each `referee.games.GAME.__all__`.
Everything else here is internal.
"""

from referee.bots.messages import debugmsg

__all__ = ["debugmsg"]
