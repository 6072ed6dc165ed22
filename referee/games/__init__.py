"""The registry of games. A game is imported only when it is asked for.

Each game's folder, wherever it lies, is imported as the package `referee.games.NAME`.
"""

from referee.games._registry import (
    NAMES,
    all_games,
    game_names,
    get_game,
    problems,
    source_of,
    withdraw,
    withdrawn,
)

__all__ = [
    "NAMES",
    "all_games",
    "game_names",
    "get_game",
    "problems",
    "source_of",
    "withdraw",
    "withdrawn",
]
