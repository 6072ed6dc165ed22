"""Helpers that fill a database as the service would, with no worker."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from sqlalchemy import select, update

from ladder.accounts.models import User
from ladder.bots import bots
from ladder.bots.models import Bot
from ladder.contests.models import Contest
from ladder.jobs import jobs
from ladder.jobs.models import Job
from ladder.matches.matches import Usage, queue_match, store_result, terms_of
from ladder.matches.models import StoredMatch
from ladder.storage.database import now
from referee.games import get_game
from referee.match import Match, PlayedGame, Results
from referee.records.record import Record
from worker.queue.jobs import JobRunner

RANDOM, GREEDY, EXPERT = 1, 2, 3


def queue(database, bot_ids=(RANDOM, GREEDY), deals=10):
    with database.write() as session:
        match = queue_match(session, Match(get_game("rummy"), 2, "7", deals), bot_ids, rated=True)
        session.flush()
        return match.id, session.scalar(select(Job.id).where(Job.match_id == match.id))


def act(database, function, *arguments):
    with database.write() as session:
        return function(session, *arguments)


def status(database, match_id):
    with database.read() as session:
        return session.get(StoredMatch, match_id).status


def add_version(database, settings, owner="ada", name="mine"):
    with database.write() as session:
        user = session.scalar(select(User).where(User.name == owner))
        session.add(user := user or User(name=owner, folded_name=owner))
        session.flush()
        bot = bots.accept_upload(session, settings, user, "rummy", name, "bot.py", b"#")
        session.flush()
        session.delete(session.scalar(select(Job).where(Job.bot_id == bot.id)))
        return bot.id


def activate(database, bot_id):
    act(database, lambda session: bots.activate(session, session.get(Bot, bot_id)))
    return bot_id


def finish(database, match_id, fouls=()):
    """Store a made-up result: the bot with the higher id wins every game."""
    with database.write() as session:
        stored = session.get(StoredMatch, match_id)
        match, ids = terms_of(stored), [entry.bot_id for entry in stored.entries]
        games = [
            PlayedGame(deal, turn, [], [ids[bot] for bot in match.seating(turn)], 1)
            for turn in range(len(ids))
            for deal in range(match.deals)
        ]
        record = Record(match, ["bot"] * len(ids), Results(games, list(fouls)))
        store_result(session, match_id, record, [Usage(1, 0.001, [])] * len(ids), None)
        session.delete(session.scalar(select(Job).where(Job.match_id == match_id)))


def work(database, settings):
    """Runs the waiting jobs in the real sandbox, and returns how many there were."""
    with database.read() as session:
        waiting = list(session.scalars(select(Job.id)))
    with closing(JobRunner(settings)) as runner:
        runner.drain()
    return len(waiting)


def waiting_matches(database):
    with database.read() as session:
        return list(session.scalars(select(Job.match_id).where(Job.match_id.is_not(None))))


def set_aside(database, match_id):
    """Marks a match as failed, as the server does after its last attempt."""
    with database.write() as session:
        spent = {"attempts": 99, "held_until": 0, "error": "no fork server"}
        session.execute(update(Job).where(Job.match_id == match_id).values(spent))
        jobs.requeue_overdue(session, 5)


def pass_deadline(database, contest_id=1):
    with database.write() as session:
        session.get(Contest, contest_id).deadline = now(session)


def twice_at_once(function, *arguments):
    """Calls the function from two threads at once, as two schedulers would."""
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: function(*arguments), range(2)))
