"""Finished matches for the replay viewer's tests, stored with no worker."""

from sqlalchemy import select

from ladder.accounts.models import User
from ladder.bots.models import Bot
from ladder.matches.matches import Usage, queue_match, store_result
from referee.bots.log import Log
from referee.bots.trusted import TrustedPlayer
from referee.games import get_game
from tests.playing import play, program_of

MARKUP = "</script><img src=x onerror=alert(1)>"
TALKER = f"""
from referee import debugmsg

def phase0(you, round, hand, exposed):
    debugmsg(4, "%s", {MARKUP!r} + f" in round {{round}}")
    return 1

def phase1(you, round, hand):
    return hand[0] if round < 3 else {MARKUP!r}
"""
"""Writes a message before each draw, and fouls in round 3."""


def store_match(database, name, bots, owner=None, **terms):
    """Returns the match's id and its record. The user named `owner` owns the first bot."""
    game = get_game(name)
    players = [TrustedPlayer(game, program_of(game, bot), Log(9)) for bot in bots]
    record = play(name, players, **terms)
    with database.write() as session:
        house = dict(session.execute(select(Bot.name, Bot.id).where(Bot.game == name)).all())
        ids = [house.get(f"house:{bot}", house["house:random"]) for bot in bots]
        record.bots = [session.get(Bot, bot_id).name for bot_id in ids]
        if owner:
            user = session.scalars(select(User).where(User.name == owner)).one()
            mine = Bot(owner=user, game=name, name=MARKUP, version=1, status="retired")
            mine.ladder, mine.filename, mine.sha256 = name, "my bot.py", ""
            mine.language = "python"
            session.add(mine)
            session.flush()
            ids[0], record.bots[0] = mine.id, MARKUP
        match_id = queue_match(session, record.match, ids, rated=False).id
        usages = [Usage(0, 0, player.log.messages) for player in players]
        store_result(session, match_id, record, usages, None)
    return match_id, record
