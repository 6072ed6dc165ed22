"""The rules of the games, the match loop and records.

Bots may rely on the names in `__all__` here, in `referee.search` and in each
`referee.games.GAME`. Everything else is internal.
"""

from referee.bots.context import param, time_left
from referee.bots.messages import debugmsg

__all__ = ["debugmsg", "param", "time_left"]
