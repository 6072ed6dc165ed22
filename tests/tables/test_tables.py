"""Tables through their routes, with bots in the real sandbox and no broker."""

import json
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, update

from ladder.accounts.accounts import find_user
from ladder.accounts.erasure import delete_account
from ladder.jobs import jobs
from ladder.jobs.models import Job
from ladder.tables.lobby import expire
from ladder.tables.models import Seat, StoredTable
from ladder.tables.play import Board
from ladder.tables.positions import Position
from referee.bots.log import Log
from referee.bots.program import house_program
from referee.bots.trusted import TrustedPlayer
from referee.chance import deal_seed
from referee.games import NAMES, get_game
from referee.loop import play_match
from referee.records.replay import RecordedPlayer, Script, load
from tests.api.site import API, QUICK_ON_RUMMY, on_sqlite, refused, sign_up, submit


@pytest.mark.slow
@on_sqlite
@pytest.mark.parametrize("name", QUICK_ON_RUMMY)
@pytest.mark.parametrize("memory", [0, 2**30], ids=["rebuilt", "loaded"])
def test_a_bot_at_a_table_plays_as_in_a_match(tables, name, memory):
    tables.restart_worker(memory)
    game = get_game(name)
    tables.open(name, "house:expert", "me", *["house:random"] * (game.bot_counts[0] - 2), seed="9")
    refused(tables.get("/record"), 409, "still in play")
    table = tables.play_out()
    record = load(tables.get("/record").data)
    players = [RecordedPlayer(Script(record), seat) for seat in range(len(record.bots))]
    players[0] = TrustedPlayer(game, house_program(game, "expert"), Log())
    assert play_match(record.match, players).games == record.results.games
    assert len(record.results.games[0].moves) > 10
    assert (table["notices"], table["seed"]) == ([], "9")
    payoffs = [payoff for played in record.results.games for payoff in played.payoffs]
    assert [seat["payoff"] for seat in table["seats"]] == payoffs


@pytest.mark.slow
@on_sqlite
@pytest.mark.parametrize("name", QUICK_ON_RUMMY)
def test_every_number_of_seats_reaches_a_first_move(tables, name):
    for seats in get_game(name).bot_counts:
        tables.open(name, *["house:random"] * (seats - 1), "me")
        tables.work()
        assert tables.move(tables.greedy_move()).status_code == 200
        assert tables.post("/close").status_code == 200


@pytest.mark.slow
@on_sqlite
@pytest.mark.parametrize("name", QUICK_ON_RUMMY)
def test_no_answer_to_a_seat_depends_on_a_hidden_card(tables, name, monkeypatch):
    """Each position is asked for twice, the second time rebuilt, and with hidden cards shuffled."""
    built, looks, seed = Board.__init__, [], "a secret seed"

    def with_hidden_cards_shuffled(board, table, match, rotation, kept):
        afresh = Position(match, rotation)
        for move in kept.moves:
            afresh.apply(move)
        built(board, table, match, rotation, afresh)
        hidden = [zone.cards for zone in board.state.zones() if 0 not in zone.seen_by]
        cards = [card for zone in hidden for card in zone]
        random.Random(len(looks)).shuffle(cards)
        for zone in hidden:
            zone[:] = [cards.pop() for _ in zone]

    def look(table):
        if table["finished"]:
            return
        looks.append(table)
        assert not re.search(f"{seed}|{deal_seed(seed, 0)}", json.dumps(table))
        honest = tables.get().json
        with monkeypatch.context() as patch:
            patch.setattr(Board, "__init__", with_hidden_cards_shuffled)
            assert tables.get().json == honest
        for shown in (table["scene"], *table["scene"]["frames"]):
            for zone, cards in shown["position"]["zones"].items():
                if re.fullmatch("seat [1-9]|stock|pool|deck", zone):
                    assert set(cards) <= {None}

    tables.open(name, "me", *["house:greedy"] * max(get_game(name).bot_counts[0] - 1, 1), seed=seed)
    tables.play_out(look, most=12)
    assert len(looks) > 4


@pytest.mark.slow
@on_sqlite
def test_nobody_learns_who_could_have_shown_a_handful(tables):
    tarot = get_game("tarot")

    def trumps(seed):
        hands = tarot.start(deal_seed(seed, 0), 3, {}).hands
        return [sum(card[0] in "TE" for card in hand) for hand in hands]

    seed = next(seed for seed in map(str, range(9999)) if trumps(seed)[0] >= 13)
    tables.open("tarot", "me", "open", "open", seed=seed)
    ben, cy = tables.friend("ben"), tables.friend("cy")
    assert tables.move("garde_contre").json["ask"] == "slam"  # The others could only pass.
    assert tables.move(False).json["ask"] == "handful"
    before = tables.get("?since=0", ben).json
    assert before["view"]["asked"] == "play"
    step = tables.get().json["step"]
    assert tables.move(None).json["ask"] == "play"
    refused(tables.move(None, step=step), 409, "look again")
    assert tables.get("?since=0", ben).json == before
    tables.move(tables.get().json["view"]["legal"][0])
    assert tables.get(who=ben).json["ask"] == "play"
    seen = tables.get(who=cy).json
    assert seen["step"] == before["step"] + 1
    assert [event["type"] for event in seen["view"]["history"]] == ["Bid"] * 3 + ["Play"]


@on_sqlite
def test_moves_and_refusals_say_where_their_cards_are(tables):
    first, second = tables.open("joker", "me", "house:random")["view"]["hand"][:2]
    refusal = tables.move([first, first]).json
    start, end, kind, card = refusal["detail"]["marks"][0]
    assert (refusal["message"][start:end], kind, card) == (first, "card", first)
    told = tables.move([first, second]).json["scene"]["told"][-1]
    named = [(told["words"][start:end], card) for start, end, _, card in told["marks"]]
    assert named == [(first, first), (second, second)]


def test_a_wrong_move_changes_nothing(tables):
    tables.open("rummy", "me", "open")
    ben, before = tables.friend("ben"), tables.get().json
    refused(tables.move(1, ben), 409, "not your turn")
    refused(tables.move(1, step=5), 409, "at step 0")
    refused(tables.move(1, protocol=0), 409, "reload")
    refused(tables.move(1, seat=1), 422, "seat")
    refused(tables.move(7), 422, "1 for the stock")
    for odd in ({"a": 1}, "\0", [[[[[[[[[[1]]]]]]]]]], 10**30):
        assert tables.move(odd).status_code == 422
    assert tables.get().json == before
    assert tables.get(f"?after={before['revision']}").status_code == 204

    def send(_):
        body = {"protocol": 1, "step": 0, "move": 1}
        tab = tables.client.application.test_client()
        return tab.post(f"{tables.path}/moves", json=body, headers=tables.ada).status_code

    with ThreadPoolExecutor(4) as tabs:
        assert sorted(tabs.map(send, range(4))) == [200, 409, 409, 409]
    assert len(tables.get(f"?after={before['revision']}").json["view"]["hand"]) == 8


@pytest.mark.slow
@on_sqlite
def test_an_unlisted_table_is_hidden_and_a_listed_one_shows_no_hand(tables, client):
    eve = sign_up(client, "eve")
    tables.open("dice", "me", options={"ranks": 3})
    tables.play_out()
    for who in ({}, eve):
        for path in ("", "/record", "?after=x"):
            refused(tables.get(path, who), 404, "no table")
    for path in ("", "/replay", "/record", "/game", "/join/guess"):
        assert client.get(f"/tables/{tables.id}{path}").status_code == 404
    refused(tables.post("/join", eve, invitation="é"), 404, "no table")
    refused(tables.post("/join", eve, invitation=tables.get().json["invitation"]), 409, "over")
    refused(tables.move(None), 409, "over")

    tables.open("rummy", "me", "open", listed=True)
    assert [table["id"] for table in client.get(f"{API}/tables").json["items"]] == [tables.id]
    seen = tables.get(who=eve).json
    assert [seen[name] for name in ("view", "scene", "seed", "invitation")] == [None] * 4
    refused(tables.move(1, eve, step=0), 403, "no seat")
    assert tables.post("/join", eve).json["you"] == 1
    refused(tables.post("/join", sign_up(client, "late")), 409, "full")


@pytest.mark.slow
@on_sqlite
def test_a_guest_joins_by_name_and_cookies_count_only_with_the_pages_token(tables, client):
    link = tables.open("rummy", "open", "me")["invitation"]
    assert "Sit down" in client.get(link).text
    join_form = {"address": f"/tables/{tables.id}/join", "invitation": link.rpartition("/")[2]}
    assert submit(client, **join_form, name=" ").status_code == 422
    assert submit(client, **join_form, name="ADA").status_code == 409
    assert submit(client, **join_form, name="</script><b>Gran").status_code == 303
    page = client.get(link, follow_redirects=True).text
    assert "<b>Gran" not in page + client.get("/tables").text
    token = {"X-CSRFToken": re.search(r'data-token="(.+?)"', page)[1]}
    body = {"protocol": 1, "step": 0, "move": 1}
    assert client.post(f"{tables.path}/moves", json=body).status_code == 401
    refused(tables.post("/moves", {"X-CSRFToken": "forged"}, **body), 401, "reload")
    assert tables.post("/moves", token, **body).json["ask"] == "phase1"
    refused(
        client.post(f"{API}/tables", json={"game": "dice", "seats": ["me"]}, headers=token),
        401,
        "account",
    )
    assert "full" in client.application.test_client().get(link).text


def test_seats_are_left_taken_again_and_given_to_bots(tables, settings):
    tables.open("rummy", "open", "open", "me")
    ben, cy = tables.friend("ben"), tables.friend("cy")
    invitation = tables.get().json["invitation"]
    tables.move(1, ben)
    refused(tables.post("/seats/0", player="house:greedy"), 409, "kept the game waiting")
    for who in (ben, cy):
        tables.post("/leave", who)
    refused(tables.get(who=ben), 404, "no table")
    assert tables.post("/join", cy, invitation=invitation).json["you"] == 1
    refused(tables.post("/seats/0", cy, player="house:greedy"), 403, "only the host")
    refused(tables.post("/close", cy), 403, "only the host")
    assert tables.post("/seats/0", player="house:expert").status_code == 200
    tables.work()
    assert tables.get(who=cy).json["ask"] == "phase0"
    settings.table_absence_seconds = 0
    assert tables.post("/seats/1", player="house:random").status_code == 200
    tables.work()
    assert tables.get().json["ask"] == "phase0"
    tables.move(1), tables.move(tables.greedy_move())
    tables.post("/leave")
    refused(tables.get(), 404, "no table")
    assert tables.job() is None


@pytest.mark.slow
@on_sqlite
@pytest.mark.parametrize("name", QUICK_ON_RUMMY)
def test_a_bot_can_sit_down_in_the_middle_of_a_game(tables, name, settings):
    tables.open(
        name, "open", "me", *["house:greedy"] * (get_game(name).bot_counts[0] - 2), seed="9"
    )
    ben = tables.friend("ben")
    for _ in range(7):
        tables.move(tables.greedy_move(), ben if tables.get(who=ben).json["ask"] else tables.ada)
        tables.work()
    tables.post("/leave", ben)
    tables.post("/seats/0", player="house:greedy")
    assert tables.play_out(most=3)["notices"][-1] == "house:greedy took the empty seat."


FOULER = """
def phase0(you, round, hand, exposed):
    print("secret thought")
    if you == 2 and round == 2:
        raise ValueError("secret reason")
    return 1
def phase1(you, round, hand):
    return hand[-1]
"""


@pytest.mark.slow
@on_sqlite
def test_a_fouling_bot_is_replaced_and_only_its_owner_learns_why(tables):
    bot = tables.activate(FOULER)
    tables.open("rummy", "me", "open", bot)
    ben = tables.friend("ben")
    for _ in range(2):
        for who in (tables.ada, tables.ada, ben, ben):
            assert tables.move(tables.greedy_move(), who).status_code == 200
        tables.work()
    table = tables.get()
    assert table.json["notices"][-1] == "mine fouled (crash), so house:greedy took its seat."
    assert (table.json["ask"], tables.get("/log").json["messages"]) == ("phase0", [])
    assert "secret" not in table.text
    while not tables.get().json["finished"]:
        tables.move(tables.greedy_move(), tables.ada if tables.get().json["ask"] else ben)
        tables.work()
    assert re.search("secret thought.*secret reason", tables.get("/log").text, re.DOTALL)
    assert "secret" not in tables.get("/log", ben).text + tables.get("/record").text

    again = tables.post("/rematch", ben).json["id"]
    assert tables.post("/rematch").json["id"] == tables.get().json["rematch"] == again
    rematch = tables.client.get(f"{API}/tables/{again}", headers=ben).json
    assert (rematch["you"], rematch["ask"]) == (0, "phase0")


@pytest.mark.slow
@on_sqlite
def test_a_bot_that_does_not_repeat_is_replaced(tables):
    tables.open("rummy", tables.activate(FOULER), "me")
    tables.work()
    tables.change_last_discard()
    tables.move(1), tables.move(tables.greedy_move())
    tables.work()
    table = tables.get().json
    assert "mine did not repeat" in table["notices"][-1]
    assert (table["step"], table["seats"][0]["name"]) == (6, "house:greedy")


@on_sqlite
def test_a_table_whose_bots_cannot_be_run_says_so_and_can_go_on(tables, database):
    tables.open("rummy", "house:expert", "me")
    with database.write() as session:
        assert session.scalar(select(Job.queue)) == jobs.QUEUES[0]
        session.execute(update(Job).values(attempts=99, held_until=0, error="no fork server"))
        jobs.requeue_overdue(session, 5)
    assert "no fork server" in tables.get().json["error"]
    assert tables.post("/seats/0", player="house:greedy").json["error"] is None
    tables.work()
    assert tables.get().json["ask"] == "phase0"


def test_tables_are_limited_and_expire(tables, settings, database):
    refused(tables.try_open("rummy", "me"), 422, "2 to 7 seats")
    refused(tables.try_open("rummy", "me", "me"), 422, "exactly one")
    refused(tables.try_open("rummy", "me", "house:best"), 422, "house:expert")
    refused(tables.try_open("dice", "me", 1), 422, "plays rummy")
    refused(tables.try_open("rummy", "me", 10**14), 404, "no bot")
    refused(tables.try_open("dice", "me", options={"ranks": 2}), 422, "3 to 99")
    settings.open_tables = 2
    kept = tables.open("rummy", "me", "open")["id"]
    tables.open("rummy", "house:greedy", "me")
    refused(tables.try_open("dice", "me"), 409, "limit is 2 tables")
    with database.write() as session:
        session.get_one(StoredTable, tables.id).changed_at -= 7.1 * 86_400
    expire(database, settings)
    refused(tables.get(), 404, "expired")
    own = tables.client.get(f"{API}/tables?mine=true", headers=tables.ada).json["items"]
    assert ([table["id"] for table in own], tables.job()) == ([kept], None)


@pytest.mark.slow
@on_sqlite
@pytest.mark.parametrize("name", NAMES)
def test_a_malformed_draft_is_refused(tables, name):
    tables.open(name, "me", *["open"] * (get_game(name).bot_counts[0] - 1))
    for draft in (None, [1, 2], [[[]], []], [[["J"] * 3], []], [[], [[1]]], [[], ["J"] * 9]):
        assert tables.post("/drafts", protocol=1, step=0, draft=draft).status_code == 422


@pytest.mark.slow
def test_a_deleted_account_leaves_nothing_at_tables(tables, database):
    def forget(name):
        with database.write() as session:
            delete_account(session, find_user(session, name).id)

    ben = sign_up(tables.client, "ben")
    invitation = tables.open("rummy", tables.activate(FOULER, ben), "me", "open")["invitation"]
    tables.post("/join", ben, invitation=invitation)
    tables.work()
    with database.read() as session:
        assert b"secret" in session.get_one(Seat, (tables.id, 0)).reports
    forget("ben")
    assert "ben" not in tables.get().text
    with database.read() as session:
        assert session.get_one(Seat, (tables.id, 0)).reports == b"{}"
    tables.move(1), tables.move(tables.greedy_move())
    tables.post("/seats/2", player="house:random")
    tables.work()
    assert "mine was withdrawn" in tables.get().json["notices"][-1]
    forget("ada")
    with database.read() as session:
        assert session.get(StoredTable, tables.id) is None
