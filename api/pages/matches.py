"""A match's page: one of its games at a time, move by move."""

from collections import defaultdict
from itertools import islice
from typing import Any

from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from api import present
from api.context import database, reader
from api.identity import signed_in
from api.pages.helpers import blueprint, number_in_address
from ladder import matches
from ladder.errors import NotFoundError
from ladder.models import FINISHED, StoredMatch
from referee.chance import deal_seed
from referee.match import PlayedGame
from referee.record import Record, parse
from referee.replay import narrate, positions

routes = blueprint("matches")


@routes.get("/matches/<int:match_id>")
def match(match_id: int) -> str:
    stored = matches.get_match(reader(), match_id)
    game = None
    if stored.status == FINISHED:
        record, _ = parse(matches.record_of(reader(), stored))
        game = _chosen_game(stored, record)
    return render_template("match.html", match=present.match(stored), game=game)


@routes.post("/matches/<int:match_id>/rerun")
def rerun(match_id: int) -> ResponseReturnValue:
    with database().write() as session:
        again = matches.rerun(session, signed_in(), matches.get_match(session, match_id))
    return redirect(url_for(".match", match_id=again.id), 303)


def _chosen_game(stored: StoredMatch, record: Record) -> dict[str, Any]:
    terms = record.match
    deal, rotation = number_in_address("deal", 0), number_in_address("rotation", 0)
    if deal >= terms.deals or rotation >= terms.bot_count:
        raise NotFoundError(
            f"match {stored.id} has deals 0 to {terms.deals - 1} "
            f"and rotations 0 to {terms.bot_count - 1}"
        )
    chosen: dict[str, Any] = {"deal": deal, "rotation": rotation, "played": None}
    chosen["notes"] = notes = defaultdict(list)
    for entry in stored.entries:
        for message in present.own_messages(entry):
            if (message.deal, message.rotation) == (deal, rotation):
                notes[message.move].append(f"[{entry.bot.name}] {message.text}")
    for played in record.results.games:
        if (played.deal, played.rotation) == (deal, rotation):
            chosen |= _told(record, played)
    return chosen


def _told(record: Record, played: PlayedGame) -> dict[str, Any]:
    terms = record.match
    seated = [record.bots[bot] for bot in terms.seating(played.rotation)]
    step = min(number_in_address("move", 0), len(played.moves))
    state, _ = next(islice(positions(terms, played), step, None))
    return {
        "played": played,
        "seed": deal_seed(terms.seed, played.deal),
        "seated": seated,
        "step": step,
        "moves": [f"{seated[seat]} {words}" for seat, words in narrate(terms, played)],
        "zones": [(z.name, list(map(terms.game.card_name, z.cards))) for z in state.zones()],
    }
