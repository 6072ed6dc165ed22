"""The list of games, as the command and the site both give it."""

from typing import Any

from referee.games import all_games, source_of


def listing() -> dict[str, list[dict[str, Any]]]:
    items = [
        {"name": game.name, "title": game.title, "seats": [*game.bot_counts], "source": source.kind}
        for game in all_games()
        if (source := source_of(game.name))
    ]
    return {"items": items}
