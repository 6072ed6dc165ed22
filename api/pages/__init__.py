"""The pages. They show what `api.present` gives, so they hide what the JSON routes hide."""

from apiflask import APIBlueprint

from api.identity import visitor
from api.pages import (
    accounts,
    admin,
    bots,
    contests,
    duels,
    games,
    manual,
    matches,
    own_account,
    reference,
    tables,
    workshop,
)
from api.pages.scale import Scale
from referee.games import NAMES, get_game

routes = APIBlueprint("pages", __name__, enable_openapi=False)
for _module in (
    accounts,
    admin,
    bots,
    contests,
    duels,
    games,
    manual,
    matches,
    own_account,
    reference,
    workshop,
    tables,
):
    routes.register_blueprint(_module.routes)
routes.add_app_template_global(Scale.covering, "scale_covering")


@routes.app_context_processor
def _for_every_page() -> dict[str, object]:
    return {"visitor": visitor(), "games": list(map(get_game, NAMES))}
