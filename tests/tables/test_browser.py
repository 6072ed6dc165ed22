"""People at tables, in real browsers."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from referee.chance import deal_seed
from referee.games import get_game
from referee.games.dice import best_melds
from referee.games.joker import View, legal_steps
from referee.records.replay import load
from tests.browsing import assert_accessible
from tests.servers import Service, wait_for
from tests.tables.browsing import (
    PHONE,
    choose,
    drag,
    drag_by_touch,
    host,
    is_clear,
    piece,
    press,
    rows,
    turn,
)


def test_two_people_and_a_bot_play_tile_rummy(service, new_page):
    def racks(seed):
        return get_game("tiles").start(deal_seed(seed, 0), 3, {"play_on": True}).racks

    run = ["R9", "R10", "R11", "R12"]
    seed = next(s for s in map(str, range(10**5)) if {*run, "K9", "B9"} <= set(racks(s)[0]))
    ada = new_page(viewport={"width": 1100, "height": 1000})
    gran = new_page(**PHONE, reduced_motion="no-preference")
    user, path = host(service, ada, "tiles", ["open", "house:expert"], seed, play_on=True)
    gran.goto(ada.get_by_label("Invitation link").input_value())
    gran.get_by_label("Your name").fill("<i>Gran")
    gran.get_by_role("button", name="Sit down").tap()
    expect(gran.locator("#prompt")).to_contain_text(f"Waiting for {user.name}")
    expect(ada.locator(".far .name").first).to_have_text("<i>Gran")

    # A set is built on the rack, out of order, and laid by its grip.
    choose(ada, "R11", "R10")
    press(ada, "new rack")
    drag(ada, ada.locator(".rack .grip").last, ada.locator(".spread"))
    expect(ada.locator(".set.broken")).to_have_count(1)
    press(ada, "done")
    expect(ada.locator("#problem")).to_contain_text("at least three tiles")
    expect(ada.locator("#problem .chip")).to_have_text(["10◆", "11◆"])
    ada.reload()
    expect(ada.locator(".set.broken")).to_have_count(1)
    assert rows(ada) == ["R10 R11"]
    drag(ada, piece(ada, "R9"), piece(ada, "R11", ".spread"))
    expect(ada.locator(".opening")).to_contain_text("30 of 30")
    press(ada, "reset")
    wait_for(lambda: rows(ada) == [])
    press(ada, "undo")
    choose(ada, "R12")
    press(ada, "table 0")
    expect(ada.locator(".opening")).to_contain_text("42 of 30")
    press(ada, "done")

    turn(gran)
    assert rows(gran) == [" ".join(run)]
    gran.get_by_role("button", name="Sort by number").tap()
    tiles = rows(gran, ".rack")[0].split()
    drag_by_touch(gran, gran.locator(".rack .piece").first, gran.locator(".rack .piece").nth(2))
    order = [" ".join([*tiles[1:3], tiles[0], *tiles[3:]])]
    wait_for(lambda: rows(gran, ".rack") == order, 10)
    assert [found["id"] for found in Axe().run(gran, "#table").response["violations"]] == []
    gran.reload()
    turn(gran)
    assert rows(gran, ".rack") == order
    gran.get_by_role("button", name="Draw a tile").tap()

    # The rearrangement: the run is split, and its nine joins two from the rack.
    turn(ada, after=0)
    expect(ada.locator("#latest")).to_contain_text("house:expert")
    piece(ada, "R10", ".spread").click()
    press(ada, "split")
    expect(ada.locator(".set.broken")).to_have_count(1)
    choose(ada, "K9", "B9")
    drag(ada, piece(ada, "K9"), piece(ada, "R9", ".spread"))
    expect(ada.locator("#prompt")).to_contain_text("All sets are good")
    press(ada, "done")
    turn(gran, after=1)
    made = {frozenset(row.split()) for row in rows(gran)}
    assert {frozenset(run[1:]), frozenset(["R9", "K9", "B9"])} <= made
    assert user.get(path)["step"] == 4


def play_rummy(page, ask, view):
    """By keyboard."""
    if ask == "phase0":
        return page.press("[data-key=stock]", "Enter")
    page.focus(".near button.piece[tabindex='0']")
    for key in ("ArrowRight", "Space", "Enter"):
        page.keyboard.press(key)
    return None


def play_dice(page, ask, view):
    cards = view["hand"][:1] if ask == "discard" else next(iter(best_melds(view["hand"])), ())
    choose(page, *cards)
    press(page, "send" if ask == "discard" else "meld" if cards else "stop")


def play_joker(page, ask, view):
    if ask == "draw":
        return page.click(".heap[data-place=Stock]")
    hand, table = view["hand"], {"table": tuple(map(tuple, view["table"]))}
    if ask == "turn" and (steps := legal_steps(View(**view | table))):
        cards = steps[0][1] if steps[0][0] == "meld" else steps[0][2:]
        choose(page, *(card.partition("=")[0] for card in cards))
        press(page, "step")
        expect(page.locator("[data-key=undo]")).to_be_enabled()
        hand = [page.locator(".near button.piece").first.get_attribute("data-card")]
    choose(page, *hand[: 2 if ask == "start" else 1])
    return press(page, "send")


def play_tarot(page, ask, view):
    if ask in ("play", "discard"):
        choose(page, *view["legal"][: 1 if ask == "play" else len(view["dog"])])
        return press(page, "send")
    return press(page, "offer garde" if "garde" in view["legal"] else "offer")


@pytest.mark.parametrize(
    ("game", "bots", "play", "seed", "options"),
    [
        ("rummy", 1, play_rummy, "422", {}),
        ("dice", 1, play_dice, "3", {"ranks": 4}),
        ("joker", 1, play_joker, "59", {}),
        ("tarot", 4, play_tarot, "3", {}),
    ],
)
def test_a_person_finishes_a_game(service, new_page, game, bots, play, seed, options):
    page, step = new_page(**PHONE), -1
    user, path = host(service, page, game, ["house:greedy"] * bots, seed, **options)
    while True:
        step = turn(page, step)
        if (table := user.get(path))["finished"]:
            break
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        if page.get_attribute("#table", "data-ask") == "continue":
            press(page, "continue")
            step = -1
            continue
        play(page, table["ask"], table["view"])
    expect(page.locator("#scores .totals tr")).to_have_count(bots + 1)
    assert is_clear(page, "#scores .totals", "#dock")
    sheet = page.locator(".score-sheet td.number").all_inner_texts()
    assert sheet == [line["value"] for line in table["scene"]["score"]["lines"]] != []
    assert_accessible(page)
    record = load(user.call("GET", f"{path}/record").content)
    moves = record.results.games[0].moves
    assert len(moves) > 1
    assert game != "joker" or moves[4][0], "the person laid a meld"
    page.get_by_role("link", name="Watch the replay").click()
    expect(page.locator(".viewer .felt")).to_be_visible()
    wait_for(lambda: is_clear(page, ".near", ".dock"), 10)
    page.keyboard.press("End")
    expect(page.locator(".score-sheet td.number")).to_have_text(sheet)
    page.get_by_role("button", name="How it was scored").click()
    expect(page.locator(".score-sheet tr").last).to_be_in_viewport()
    page.go_back()
    press(page, "rematch")
    page.wait_for_selector("#table[data-over=false]")
    assert page.url.endswith(f"/tables/{user.get(path)['rematch']}")


@pytest.mark.parametrize(
    ("game", "options"), [("rummy", {"last_round": 2}), ("dice", {"ranks": 4})]
)
def test_a_replay_opens_on_ones_own_hand_and_counts_from_one(service, new_page, game, options):
    page = new_page(**PHONE)
    user, _ = host(service, page, "rummy", ["open"], "3")  # This signs the page in.
    seats = ["house:greedy", "me"]
    table = user.post("/tables", {"game": game, "seats": seats, "options": options}, 201)
    path = f"/tables/{table['id']}"
    while not table["finished"]:
        if table["ask"]:
            move = {"meld": None, "phase0": 1}.get(table["ask"], table["view"]["hand"][0])
            user.post(f"{path}/moves", {"protocol": 1, "step": table["step"], "move": move}, 200)
        table = wait_for(lambda: ((now := user.get(path))["ask"] or now["finished"]) and now)
    page.goto(f"{service.url}{path}/replay")
    expect(page.locator(".near .name")).to_have_text(user.name)
    assert not re.search(r"(?i)rotation|seat 0|\b0:", page.locator("#viewer").text_content())


@pytest.mark.slow
def test_a_table_outlives_the_service(tmp_path):
    service = Service(tmp_path, "--workers", "0", CARDHALL_WEB_PROCESSES="2")
    with service:
        user = service.user()
        table = user.post("/tables", {"game": "rummy", "seats": ["me", "house:expert"]}, 201)
        path = f"/tables/{table['id']}"
        for step, move in enumerate([1, table["view"]["hand"][0]]):
            table = user.post(f"{path}/moves", {"protocol": 1, "step": step, "move": move}, 200)
    service.arguments = ("--workers", "1")
    with service:
        later = wait_for(lambda: (found := user.get(path))["step"] == 4 and found)
        assert later["view"]["hand"] == table["view"]["hand"]
        (worker,) = service.processes("cardhall-tables")
        (fork_server,) = worker.children()
        assert len(fork_server.children()) == 1
        user.post(f"{path}/close", expect=200)
        wait_for(lambda: not fork_server.children())
