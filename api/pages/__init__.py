"""The pages. They show what `api.present` gives, so they hide what the JSON routes hide."""

from apiflask import APIBlueprint

from api.identity import visitor
from api.pages import accounts, bots, contests, duels, games, matches, tables
from referee.games import NAMES, get_game

routes = APIBlueprint("pages", __name__, enable_openapi=False)
for _module in (accounts, bots, contests, duels, games, matches, tables):
    routes.register_blueprint(_module.routes)


@routes.app_context_processor
def _for_every_page() -> dict[str, object]:
    return {"visitor": visitor(), "games": list(map(get_game, NAMES))}
