"""Asks house bots, in the sandbox, what they would do in the place of people at tables."""

import logging
from contextlib import closing
from typing import Any

from sqlalchemy.orm import Session

from ladder.storage.database import Database
from ladder.tables.hints import Question, adviser_of, store_answer, waiting_questions
from referee.bots.limits import Limits
from referee.bots.log import Log
from referee.bots.program import house_program
from referee.chance import deal_seed
from referee.errors import FoulError, GameError, IllegalMoveError
from referee.explanations import explain_hint
from referee.player import Sitting
from worker.queue.turns import Store
from worker.runtimes.registry import seat_bot
from worker.seats.fork_servers import ForkServers

log = logging.getLogger(__name__)


def answer_hints(database: Database, fork_servers: ForkServers) -> Store:
    with database.read() as session:
        questions = waiting_questions(session)
    answers = [_answer(each, fork_servers, database.settings.limits) for each in questions]

    def store(session: Session) -> None:
        for question, answer in zip(questions, answers, strict=True):
            store_answer(session, question, answer)

    return store


def _answer(question: Question, fork_servers: ForkServers, limits: Limits) -> dict[str, Any]:
    try:
        return _ask(question, fork_servers, limits)
    except (FoulError, GameError, IllegalMoveError) as error:
        log.warning("no hint for table %d: %s", question.table_id, error)
        return {"words": "finds no move", "marks": [], "cards": []}


def _ask(question: Question, fork_servers: ForkServers, limits: Limits) -> dict[str, Any]:
    """The bot sits down as it would to take the seat over, and so knows only what the seat does."""
    match, game = question.match, question.match.game
    seed, seating = deal_seed(match.seed, 0), match.seating(question.rotation)
    state = game.start(seed, len(seating), match.options)
    sitting = Sitting(0, question.rotation, seating.index(question.position), seed, question.moves)
    program = house_program(game, str(adviser_of(game)))
    with closing(seat_bot(game, program, Log(), fork_servers, limits)) as player:
        player.start(sitting)
        player.begin_game(sitting, state)
        for move in question.moves:
            state.apply(move)
        chosen = state.copy().apply(player.move(state))
    return explain_hint(game, state, chosen)
