"""What the pages of a match and of a trial both give the replay viewer."""

import gzip
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

from flask import Response, jsonify, request

from api.forms import number_in_address
from ladder.errors import NotFoundError
from referee.bots.log import Message
from referee.match import Match
from referee.records.deals import deal_results, lost_deals, worst_first
from referee.records.excerpt import payoffs_of
from referee.records.frames import Data, outline
from referee.records.record import Record
from referee.records.replay import narrate, positions
from referee.reports import with_traceback

_LISTED_DEALS = 1000
"""A longer match is listed this many deals at a time, so that its page takes no longer."""
_ROWS = 20


def chosen_place(match: Match, name: str) -> tuple[int, int]:
    """The deal and the rotation that the address names."""
    deal, rotation = number_in_address("deal", 0), number_in_address("rotation", 0)
    if deal >= match.deals or rotation not in match.rotations():
        raise NotFoundError(
            f"{name} has deals 0 to {match.deals - 1} and rotations 0 to {match.rotations()[-1]}"
        )
    return deal, rotation


def add_private_parts(
    game: Data, bot: int, messages: Iterable[Message], fouls: Iterable[dict[str, Any]]
) -> None:
    """Adds what only the bot's owner sees: its messages, and why it fouled."""
    place = game["deal"], game["rotation"]
    game["messages"] += [
        {"bot": bot, "move": message.move, "text": message.text}
        for message in messages
        if (message.deal, message.rotation) == place
    ]
    shown = (foul for foul in game["fouls"] if foul["bot"] == bot)
    kept = (foul for foul in fouls if (foul["deal"], foul["rotation"]) == place)
    for foul, whole in zip(shown, kept, strict=True):
        foul["message"] = with_traceback(whole["message"], whole["traceback"])


def game_response(game: Data) -> Response:
    response = jsonify(game)
    response.headers["Cache-Control"] = "private, no-store"
    if request.accept_encodings["gzip"]:
        response.data, response.content_encoding = gzip.compress(response.data, 1), "gzip"
    return response


def replay_values(
    record: Record, game: Data, read: Callable[[], Iterable[bytes]], own: Sequence[int]
) -> Data:
    """For the macros of replay_parts.html. `record` holds the one game, and `read` gives all."""
    match, bots = record.match, range(record.match.bot_count)
    first_followed = next(iter(own), 0)
    followed = min(number_in_address("bot", first_followed), bots[-1])
    per_list = max(_LISTED_DEALS // match.block_size, 1) * match.block_size
    first = game["deal"] - game["deal"] % per_list
    listed = range(first, min(first + per_list, match.deals))
    blocks = [match.block_of(deal) for deal in listed[:: match.block_size]]
    results = deal_results(payoffs_of(read(), listed), blocks)
    page = number_in_address("page", 1, least=1)
    lost = {"lost": [lost_deals(results, bot) for bot in bots], "followed": first_followed}
    return {
        "replay": {"match": outline(record) | lost, "game": game},
        "plain": _without_script(record, game) if game["frames"] else None,
        "deal_list": {
            "followed": followed,
            "deals": listed,
            "rows": worst_first(results, followed)[(page - 1) * _ROWS : page * _ROWS],
            "page": page,
            "more": page * _ROWS < len(results),
        },
    }


def _without_script(record: Record, game: Data) -> Data:
    """For a browser without JavaScript: the chosen position and every move, as text."""
    terms, (played,) = record.match, record.results.games
    seated = [record.bots[bot] for bot in terms.seating(played.rotation)]
    last = len(played.moves)
    step = last if request.args.get("move") == "end" else min(number_in_address("move", 0), last)
    state, _ = next(islice(positions(terms, played), step, None))
    notes: dict[int, list[str]] = {}
    for message in game["messages"]:
        line = f"[{record.bots[message['bot']]}] {message['text']}"
        notes.setdefault(message["move"], []).append(line)
    return {
        "seated": seated,
        "step": step,
        "moves": [f"{seated[seat]} {words}" for seat, words in narrate(terms, played)],
        "notes": notes,
        "zones": [(z.name, list(map(terms.game.card_name, z.cards))) for z in state.zones()],
    }
