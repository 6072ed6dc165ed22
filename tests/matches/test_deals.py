"""Who won each deal of a match, and where a bot loses."""

import re
from dataclasses import replace

import pytest
from sqlalchemy import update

from api.matches import replays
from ladder.bots.models import Bot
from ladder.bots.weaknesses import Weaknesses
from ladder.matches.models import StoredMatch
from referee.games import get_game
from referee.match import Foul, Match, PlayedGame, Results
from referee.records.deals import deal_results, lost_deals
from referee.records.excerpt import leg_until, payoffs_of
from referee.records.record import Record
from referee.records.replay import positions
from tests.api.site import on_sqlite, sign_in, sign_up
from tests.playing import play
from tests.replays import store_match
from tests.stored import GREEDY, act, activate, add_version, finish, queue

BOTS = ["random", "greedy"]


def test_lost_deals_come_worst_first_after_the_fouls():
    first_bots = [(5, 5), (3, -4), (-9, 2), (4, -4), (9, 9)]  # Its payoff in each rotation.
    games = [
        PlayedGame(deal, rotation, [], [own[0], -own[0]] if rotation == 0 else [-own[1], own[1]], 1)
        for rotation in (0, 1)
        for deal, own in enumerate(first_bots)
    ]
    results = Results(games, [Foul(4, 1, 0, "crash", "game")])
    deals = deal_results(Record(Match(get_game("rummy"), 2, "7", 5), BOTS, results))
    assert [each.winners for each in deals] == [[0], [1], [1], [0, 1], [1]]
    assert lost_deals(deals, 0) == [(4, 1), (2, 0), (1, 1)]
    assert lost_deals(deals, 1) == [(0, 0)]


@pytest.mark.parametrize("size", [7, 10**6])
def test_parts_of_a_record_read_in_pieces_agree_with_the_whole(size):
    record = play("rummy", BOTS, deals=7, block_size=3)
    content, games = record.dump(), record.results.games
    pieces = [content[at : at + size] for at in range(0, len(content), size)]
    for deals in (range(3, 6), range(6, 7)):
        expected = [replace(game, moves=[]) for game in games if game.deal in deals]
        assert payoffs_of(pieces, deals).results.games == expected
    expected = [game for game in games if game.deal in (3, 4) and game.rotation == 1]
    assert leg_until(pieces, 4, 1).results.games == expected


@on_sqlite
def test_a_long_match_lists_its_deals_a_part_at_a_time(client, database, monkeypatch):
    monkeypatch.setattr(replays, "_LISTED_DEALS", 4)
    _, record = store_match(database, "rummy", BOTS, deals=7, block_size=2)
    totals = {each.deal: each.total(1) for each in deal_results(record)}
    listed = re.findall(r'">Deal (\d+)</a>', client.get("/matches/1?deal=5&bot=1").text)
    assert list(map(int, listed)) == sorted(range(4, 7), key=totals.get)


@on_sqlite
def test_bots_of_one_name_are_told_apart(client, database, settings):
    first, second, others = (
        activate(database, add_version(database, settings, owner))
        for owner in ("ada", "ada", "bob")
    )
    for rival in (second, others, GREEDY):
        finish(database, queue(database, (first, rival), deals=1)[0])
    names = [re.search(r'"bots": (.*?\])', client.get(f"/matches/{n}").text)[1] for n in (1, 2, 3)]
    assert names == [
        '["mine v1", "mine v2"]',
        '["mine v1 by ada", "mine v1 by bob"]',
        '["mine", "house:greedy"]',
    ]


@on_sqlite
def test_where_a_bot_loses_by_opponent_seat_and_contract(client, database):
    sign_up(client, "ada")
    sign_in(client, "ada")
    _, record = store_match(database, "tarot", [BOTS[0], *[BOTS[1]] * 3], owner="ada", deals=3)
    act(database, lambda session: session.execute(update(StoredMatch).values(rated=True)))
    taken = []
    for game in record.results.games:
        *_, (state, _) = positions(record.match, game)
        if state.taker == record.match.seating(game.rotation).index(0):
            taken.append(game.payoffs[state.taker])
    with database.read() as session:
        bot = session.query(Bot).order_by(Bot.id.desc()).first()
        groups = Weaknesses(session, bot).groups
    assert list(groups) == ["Opponent", "Seat", "Contract"]
    assert [len(group.payoffs) for group in groups["Seat"].values()] == [3] * 4
    as_taker = [group for label, group in groups["Contract"].items() if label.endswith("taker")]
    assert sorted(payoff for group in as_taker for payoff in group.payoffs) == sorted(taken) != []
    # Payoffs add up to 0, so three rivals made -1/3 of the bot's own, taken over all the seats.
    (against,) = groups["Opponent"].values()
    assert against.mean_lead == pytest.approx(against.mean_payoff * 4 / 3)
    assert "By contract" in client.get(f"/bots/{bot.id}/weaknesses").text
