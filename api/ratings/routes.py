"""The JSON routes of leaderboards and head-to-head results."""

from api.blueprints import MAIN_TAG, json_blueprint
from api.context import ladder_at, page_of, reader
from api.ratings.present import leaderboard_page, present_opponent
from api.ratings.schemas import BoardPaging, HeadToHead, Leaderboard
from api.schemas import Paging, paged
from ladder.bots import bots
from ladder.ratings.play_stats import head_to_head

routes = json_blueprint("ratings", tag=MAIN_TAG)


@routes.get("/bots/<int:bot_id>/opponents")
@routes.input(Paging, location="query", arg_name="paging")
@routes.output(HeadToHead)
def list_opponents(bot_id: int, paging: Paging) -> HeadToHead:
    """A bot's head-to-head results in rated play, the newest opponents first"""
    meetings = head_to_head(bots.get_bot(reader(), bot_id).id)
    rows, more = page_of(meetings, paging.page, paging.per_page)
    return HeadToHead(items=list(map(present_opponent, rows)), **paged(paging, more))


@routes.get("/games/<game>/leaderboard")
@routes.input(BoardPaging, location="query", arg_name="paging")
@routes.output(Leaderboard)
def get_leaderboard(game: str, paging: BoardPaging) -> Leaderboard:
    """A game's active bots, the best first"""
    return leaderboard_page(ladder_at(game), paging)
