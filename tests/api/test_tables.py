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
from ladder.tables.play import Board, boards_of
from referee.bots.log import Log
from referee.bots.program import house_program
from referee.bots.trusted import TrustedPlayer
from referee.chance import deal_seed
from referee.games import NAMES, get_game
from referee.loop import play_match
from referee.player import Sitting
from referee.records.replay import RecordedPlayer, Script, load
from tests.api.site import API, refused, sign_up, submit, upload
from worker.queue.jobs import JobRunner

on_sqlite = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


class Hall:
    def __init__(self, client, database, settings, fork_servers):
        self.client, self.database = client, database
        self.runner = JobRunner(settings)
        self.runner._fork_servers = fork_servers
        self.ada = sign_up(client, "ada")

    def open(self, game, *seats, seed="7", **terms):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("ladder.tables.lobby.new_seed", lambda: seed)
            answer = self.try_open(game, *seats, **terms)
        assert answer.status_code == 201, answer.text
        self.id, self.path = answer.json["id"], f"{API}/tables/{answer.json['id']}"
        return answer.json

    def try_open(self, game, *seats, **terms):
        body = {"game": game, "seats": seats, **terms}
        return self.client.post(f"{API}/tables", json=body, headers=self.ada)

    def get(self, path="", who=None):
        return self.client.get(self.path + path, headers=self.ada if who is None else who)

    def post(self, path, who=None, **body):
        return self.client.post(self.path + path, json=body, headers=who or self.ada)

    def move(self, move, who=None, **terms):
        terms = {"protocol": 1, "step": self.get(who=who).json["step"], **terms}
        return self.post("/moves", who, move=move, **terms)

    def friend(self, name):
        who = sign_up(self.client, name)
        assert self.post("/join", who, invitation=self.get().json["invitation"]).status_code == 200
        return who

    def job(self):
        with self.database.read() as session:
            return session.scalar(select(Job.id).where(Job.held_until.is_(None)))

    def work(self):
        while job := self.job():
            self.runner.run(job)

    def boards(self):
        with self.database.read() as session:
            return boards_of(session.get_one(StoredTable, self.id))

    def greedy_move(self):
        board = next(b for b in self.boards() if b.mover and not b.mover.bot_id)
        game, seat = board.match.game, board.state.seat
        player = TrustedPlayer(game, house_program(game, "greedy"), Log())
        player.start(Sitting(0, 0, seat, "x"))
        player.begin_game(Sitting(0, 0, seat, "x"), board.state)
        try:
            return player.move(board.state)
        finally:
            player.close()

    def play_out(self, look=lambda table: None, most=500):
        for _ in range(most):
            self.work()
            look(table := self.get("?since=0").json)
            if table["finished"]:
                return table
            answer = self.move(self.greedy_move())
            assert answer.status_code == 200, answer.text
            look(answer.json)
        return table

    def activate(self, source, who=None):
        bot = upload(self.client, who or self.ada, source).json["id"]
        self.work()
        assert self.client.get(f"{API}/bots/{bot}").json["status"] == "active"
        return bot


@pytest.fixture
def hall(client, database, settings, fork_servers):
    opened = Hall(client, database, settings, fork_servers)
    yield opened
    opened.runner.database.close()


@on_sqlite
@pytest.mark.parametrize("name", NAMES)
def test_a_bot_that_is_stopped_at_every_turn_plays_as_one_that_never_is(hall, name):
    game = get_game(name)
    hall.open(name, "house:expert", "me", *["house:random"] * (game.bot_counts[0] - 2), seed="9")
    refused(hall.get("/record"), 409, "still in play")
    table = hall.play_out()
    record = load(hall.get("/record").data)
    players = [RecordedPlayer(Script(record), seat) for seat in range(len(record.bots))]
    players[0] = TrustedPlayer(game, house_program(game, "expert"), Log())
    assert play_match(record.match, players).games == record.results.games
    assert len(record.results.games[0].moves) > 10
    assert (table["notices"], table["seed"]) == ([], "9")
    payoffs = [payoff for played in record.results.games for payoff in played.payoffs]
    assert [seat["payoff"] for seat in table["seats"]] == payoffs


@on_sqlite
@pytest.mark.parametrize("name", NAMES)
def test_every_number_of_seats_reaches_a_first_move(hall, name):
    for seats in get_game(name).bot_counts:
        hall.open(name, *["house:random"] * (seats - 1), "me")
        hall.work()
        assert hall.move(hall.greedy_move()).status_code == 200
        assert hall.post("/close").status_code == 200


@on_sqlite
@pytest.mark.parametrize("name", NAMES)
def test_no_answer_to_a_seat_depends_on_a_hidden_card(hall, name, monkeypatch):
    """Each position is asked for twice, the second time with all that is hidden shuffled."""
    built, looks, seed = Board.__init__, [], "a secret seed"

    def with_hidden_cards_shuffled(board, table, rotation):
        built(board, table, rotation)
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
        honest = hall.get().json
        with monkeypatch.context() as patch:
            patch.setattr(Board, "__init__", with_hidden_cards_shuffled)
            assert hall.get().json == honest
        for shown in (table["scene"], *table["scene"]["frames"]):
            for zone, cards in shown["position"]["zones"].items():
                if re.fullmatch("seat [1-9]|stock|pool|deck", zone):
                    assert set(cards) <= {None}

    hall.open(name, "me", *["house:greedy"] * max(get_game(name).bot_counts[0] - 1, 1), seed=seed)
    hall.play_out(look, most=12)
    assert len(looks) > 4


@on_sqlite
def test_nobody_learns_who_could_have_shown_a_handful(hall):
    tarot = get_game("tarot")

    def trumps(seed):
        hands = tarot.start(deal_seed(seed, 0), 3, {}).hands
        return [sum(card[0] in "TE" for card in hand) for hand in hands]

    seed = next(seed for seed in map(str, range(9999)) if trumps(seed)[0] >= 13)
    hall.open("tarot", "me", "open", "open", seed=seed)
    ben, cy = hall.friend("ben"), hall.friend("cy")
    assert hall.move("garde_contre").json["ask"] == "slam"  # The others could only pass.
    assert hall.move(False).json["ask"] == "handful"
    before = hall.get("?since=0", ben).json
    assert before["view"]["asked"] == "play"
    step = hall.get().json["step"]
    assert hall.move(None).json["ask"] == "play"
    refused(hall.move(None, step=step), 409, "look again")
    assert hall.get("?since=0", ben).json == before
    hall.move(hall.get().json["view"]["legal"][0])
    assert hall.get(who=ben).json["ask"] == "play"
    seen = hall.get(who=cy).json
    assert seen["step"] == before["step"] + 1
    assert [event["type"] for event in seen["view"]["history"]] == ["Bid"] * 3 + ["Play"]


def test_a_wrong_move_changes_nothing(hall):
    hall.open("rummy", "me", "open")
    ben, before = hall.friend("ben"), hall.get().json
    refused(hall.move(1, ben), 409, "not your turn")
    refused(hall.move(1, step=5), 409, "at step 0")
    refused(hall.move(1, protocol=0), 409, "reload")
    refused(hall.move(1, seat=1), 422, "seat")
    refused(hall.move(7), 422, "1 for the stock")
    for odd in ({"a": 1}, "\0", [[[[[[[[[[1]]]]]]]]]], 10**30):
        assert hall.move(odd).status_code == 422
    assert hall.get().json == before
    assert hall.get(f"?after={before['revision']}").status_code == 204

    def send(_):
        body = {"protocol": 1, "step": 0, "move": 1}
        tab = hall.client.application.test_client()
        return tab.post(f"{hall.path}/moves", json=body, headers=hall.ada).status_code

    with ThreadPoolExecutor(4) as tabs:
        assert sorted(tabs.map(send, range(4))) == [200, 409, 409, 409]
    assert len(hall.get(f"?after={before['revision']}").json["view"]["hand"]) == 8


@on_sqlite
def test_an_unlisted_table_is_hidden_and_a_listed_one_shows_no_hand(hall, client):
    eve = sign_up(client, "eve")
    hall.open("dice", "me", options={"ranks": 3})
    hall.play_out()
    for who in ({}, eve):
        for path in ("", "/record", "?after=x"):
            refused(hall.get(path, who), 404, "no table")
    for path in ("", "/replay", "/record", "/game", "/join/guess"):
        assert client.get(f"/tables/{hall.id}{path}").status_code == 404
    refused(hall.post("/join", eve, invitation="é"), 404, "no table")
    refused(hall.post("/join", eve, invitation=hall.get().json["invitation"]), 409, "over")
    refused(hall.move(None), 409, "over")

    hall.open("rummy", "me", "open", listed=True)
    assert [table["id"] for table in client.get(f"{API}/tables").json["items"]] == [hall.id]
    seen = hall.get(who=eve).json
    assert [seen[name] for name in ("view", "scene", "seed", "invitation")] == [None] * 4
    refused(hall.move(1, eve, step=0), 403, "no seat")
    assert hall.post("/join", eve).json["you"] == 1
    refused(hall.post("/join", sign_up(client, "late")), 409, "full")


@on_sqlite
def test_a_guest_joins_by_name_and_cookies_count_only_with_the_pages_token(hall, client):
    link = hall.open("rummy", "open", "me")["invitation"]
    assert "Sit down" in client.get(link).text
    door = {"address": f"/tables/{hall.id}/join", "invitation": link.rpartition("/")[2]}
    assert submit(client, **door, name=" ").status_code == 422
    assert submit(client, **door, name="ADA").status_code == 409
    assert submit(client, **door, name="</script><b>Gran").status_code == 303
    page = client.get(link, follow_redirects=True).text
    assert "<b>Gran" not in page + client.get("/tables").text
    token = {"X-CSRFToken": re.search(r'data-token="(.+?)"', page)[1]}
    body = {"protocol": 1, "step": 0, "move": 1}
    assert client.post(f"{hall.path}/moves", json=body).status_code == 401
    refused(hall.post("/moves", {"X-CSRFToken": "forged"}, **body), 401, "reload")
    assert hall.post("/moves", token, **body).json["ask"] == "phase1"
    refused(
        client.post(f"{API}/tables", json={"game": "dice", "seats": ["me"]}, headers=token),
        401,
        "account",
    )
    assert "full" in client.application.test_client().get(link).text


def test_seats_are_left_taken_again_and_given_to_bots(hall, settings):
    hall.open("rummy", "open", "open", "me")
    ben, cy = hall.friend("ben"), hall.friend("cy")
    invitation = hall.get().json["invitation"]
    hall.move(1, ben)
    refused(hall.post("/seats/0", player="house:greedy"), 409, "kept the game waiting")
    for who in (ben, cy):
        hall.post("/leave", who)
    refused(hall.get(who=ben), 404, "no table")
    assert hall.post("/join", cy, invitation=invitation).json["you"] == 1
    refused(hall.post("/seats/0", cy, player="house:greedy"), 403, "only the host")
    refused(hall.post("/close", cy), 403, "only the host")
    assert hall.post("/seats/0", player="house:expert").status_code == 200
    hall.work()
    assert hall.get(who=cy).json["ask"] == "phase0"
    settings.table_absence_seconds = 0
    assert hall.post("/seats/1", player="house:random").status_code == 200
    hall.work()
    assert hall.get().json["ask"] == "phase0"
    hall.move(1), hall.move(hall.greedy_move())
    hall.post("/leave")
    refused(hall.get(), 404, "no table")
    assert hall.job() is None


@on_sqlite
@pytest.mark.parametrize("name", NAMES)
def test_a_bot_can_sit_down_in_the_middle_of_a_game(hall, name, settings):
    hall.open(name, "open", "me", *["house:greedy"] * (get_game(name).bot_counts[0] - 2), seed="9")
    ben = hall.friend("ben")
    for _ in range(7):
        hall.move(hall.greedy_move(), ben if hall.get(who=ben).json["ask"] else hall.ada)
        hall.work()
    hall.post("/leave", ben)
    hall.post("/seats/0", player="house:greedy")
    assert hall.play_out(most=3)["notices"][-1] == "house:greedy took the empty seat."


FOULER = """
def phase0(you, round, hand, exposed):
    print("secret thought")
    if you == 2 and round == 2:
        raise ValueError("secret reason")
    return 1
def phase1(you, round, hand):
    return hand[-1]
"""


@on_sqlite
def test_a_fouling_bot_is_replaced_and_only_its_owner_learns_why(hall):
    bot = hall.activate(FOULER)
    hall.open("rummy", "me", "open", bot)
    ben = hall.friend("ben")
    for _ in range(2):
        for who in (hall.ada, hall.ada, ben, ben):
            assert hall.move(hall.greedy_move(), who).status_code == 200
        hall.work()
    table = hall.get()
    assert table.json["notices"][-1] == "mine fouled (crash), so house:greedy took its seat."
    assert (table.json["ask"], hall.get("/log").json["messages"]) == ("phase0", [])
    assert "secret" not in table.text
    while not hall.get().json["finished"]:
        hall.move(hall.greedy_move(), hall.ada if hall.get().json["ask"] else ben)
        hall.work()
    assert re.search("secret thought.*secret reason", hall.get("/log").text, re.DOTALL)
    assert "secret" not in hall.get("/log", ben).text + hall.get("/record").text

    again = hall.post("/rematch", ben).json["id"]
    assert hall.post("/rematch").json["id"] == hall.get().json["rematch"] == again
    rematch = hall.client.get(f"{API}/tables/{again}", headers=ben).json
    assert (rematch["you"], rematch["ask"]) == (0, "phase0")


@on_sqlite
def test_a_bot_that_does_not_repeat_is_replaced(hall, database):
    hall.open("rummy", hall.activate(FOULER), "me")
    hall.work()
    with database.write() as session:  # As if it had chosen another card the first time.
        other = hall.boards()[0].state.hands[0][0]
        session.get_one(StoredTable, hall.id).moves = [[1, other]]
    hall.move(1), hall.move(hall.greedy_move())
    hall.work()
    table = hall.get().json
    assert "mine did not repeat" in table["notices"][-1]
    assert (table["step"], table["seats"][0]["name"]) == (6, "house:greedy")


@on_sqlite
def test_a_table_whose_bots_cannot_be_run_says_so_and_can_go_on(hall, database):
    hall.open("rummy", "house:expert", "me")
    with database.write() as session:
        assert session.scalar(select(Job.queue)) == jobs.QUEUES[0]
        session.execute(update(Job).values(attempts=99, held_until=0, error="no fork server"))
        jobs.requeue_overdue(session, 5)
    assert "no fork server" in hall.get().json["error"]
    assert hall.post("/seats/0", player="house:greedy").json["error"] is None
    hall.work()
    assert hall.get().json["ask"] == "phase0"


def test_tables_are_limited_and_expire(hall, settings, database):
    refused(hall.try_open("rummy", "me"), 422, "2 to 7 seats")
    refused(hall.try_open("rummy", "me", "me"), 422, "exactly one")
    refused(hall.try_open("rummy", "me", "house:best"), 422, "house:expert")
    refused(hall.try_open("dice", "me", 1), 422, "plays rummy")
    refused(hall.try_open("rummy", "me", 10**14), 404, "no bot")
    refused(hall.try_open("dice", "me", options={"ranks": 2}), 422, "3 to 99")
    settings.open_tables = 2
    kept = hall.open("rummy", "me", "open")["id"]
    hall.open("rummy", "house:greedy", "me")
    refused(hall.try_open("dice", "me"), 409, "limit is 2 tables")
    with database.write() as session:
        session.get_one(StoredTable, hall.id).changed_at -= 7.1 * 86_400
    expire(database, settings)
    refused(hall.get(), 404, "expired")
    own = hall.client.get(f"{API}/tables?mine=true", headers=hall.ada).json["items"]
    assert ([table["id"] for table in own], hall.job()) == ([kept], None)


@on_sqlite
@pytest.mark.parametrize("name", NAMES)
def test_a_malformed_draft_is_refused(hall, name):
    hall.open(name, "me", *["open"] * (get_game(name).bot_counts[0] - 1))
    for draft in (None, [1, 2], [[[]], []], [[["J"] * 3], []], [[], [[1]]], [[], ["J"] * 9]):
        assert hall.post("/drafts", protocol=1, step=0, draft=draft).status_code == 422


def test_a_deleted_account_leaves_nothing_at_tables(hall, database):
    def forget(name):
        with database.write() as session:
            delete_account(session, find_user(session, name).id)

    ben = sign_up(hall.client, "ben")
    invitation = hall.open("rummy", hall.activate(FOULER, ben), "me", "open")["invitation"]
    hall.post("/join", ben, invitation=invitation)
    hall.work()
    with database.read() as session:
        assert b"secret" in session.get_one(Seat, (hall.id, 0)).reports
    forget("ben")
    assert "ben" not in hall.get().text
    with database.read() as session:
        assert session.get_one(Seat, (hall.id, 0)).reports == b"{}"
    hall.move(1), hall.move(hall.greedy_move())
    hall.post("/seats/2", player="house:random")
    hall.work()
    assert "mine was withdrawn" in hall.get().json["notices"][-1]
    forget("ada")
    with database.read() as session:
        assert session.get(StoredTable, hall.id) is None
