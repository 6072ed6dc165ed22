"""The JSON route that lists the games."""

from api.blueprints import MAIN_TAG, json_blueprint
from api.games.schemas import Games
from referee.games._listing import listing

routes = json_blueprint("games", tag=MAIN_TAG)


@routes.get("/games")
@routes.output(Games)
def list_games() -> Games:
    """The games that can be played here"""
    return Games.model_validate(listing())
