"""Double clicks, a lost connection, absent people and a small screen, in real browsers."""

import re
import time

from playwright.sync_api import expect

from referee.chance import deal_seed
from referee.games import get_game
from tests.browsing import agree, assert_accessible
from tests.servers import wait_for
from tests.tables.browsing import (
    PHONE,
    alter,
    choose,
    host,
    is_clear,
    join,
    piece,
    press,
    rows,
    turn,
)


def seed_where(name, seats, holds, **options):
    game = get_game(name)
    return next(
        seed
        for seed in map(str, range(10**5))
        if holds(game.start(deal_seed(seed, 0), seats, game.read_options(options)))
    )


def test_a_double_click_rolls_once(service, new_page):
    def always_melding(state):
        return all(state.asked == "meld" and not state.apply(None) for _ in range(6))

    page = new_page(**PHONE)
    user, path = host(service, page, "dice", [], seed_where("dice", 1, always_melding))
    roll = page.get_by_role("button", name="Roll again")
    box = roll.bounding_box()
    # The next question's button is already in place when the second click comes.
    page.mouse.move(box["x"] + 20, box["y"] + 20)
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        assert turn(page, 0) == "1"
    page.wait_for_timeout(500)
    assert user.get(path)["step"] == 1

    # A phone that does not count taps. Events carry the time of the touch, however busy we are.
    finger, began = page.context.new_cdp_session(page), time.time()
    box = roll.bounding_box()
    point = {"x": box["x"] + 20, "y": box["y"] + 20}
    page.evaluate("Object.defineProperty(UIEvent.prototype, 'detail', {value: 1})")
    for delay in (0, 0.2):
        for kind, points in (("touchStart", [point]), ("touchEnd", [])):
            touch = {"type": kind, "touchPoints": points, "timestamp": began + delay}
            finger.send("Input.dispatchTouchEvent", touch)
        turn(page, 1)
    page.wait_for_timeout(500)
    assert user.get(path)["step"] == 2

    page.get_by_role("button", name="Leave the table").dblclick()
    expect(page.get_by_role("alertdialog")).to_contain_text("leaving deletes this game")
    page.get_by_role("alertdialog").get_by_role("button", name="Leave").click()
    page.wait_for_url("**/tables")
    user.get(path, 404)


def test_a_move_made_offline_is_sent_once(service, new_page):
    page = new_page(**PHONE)
    user, path = host(service, page, "rummy", ["house:greedy"], "422")
    page.context.set_offline(True)
    press(page, "stock")
    expect(page.locator("#prompt")).to_contain_text("Your move is kept")
    page.context.set_offline(False)
    assert turn(page, 0) == "1"

    card = user.get(path)["view"]["hand"][0]
    choose(page, card)
    piece(page, card).click(position={"x": 8, "y": 14})
    expect(page.locator(".near [aria-pressed=true]")).to_have_count(0)

    # The page is reloaded before the move has got through.
    page.route("**/moves", lambda route: route.abort())
    choose(page, card)
    press(page, "send")
    expect(page.locator("#prompt")).to_contain_text("Your move is kept")
    page.goto("about:blank")
    page.unroute("**/moves")
    assert user.get(path)["step"] == 1
    page.goto(service.url + path)
    assert turn(page, 1) == "4"

    # The move arrives, and its answer is lost.
    page.route("**/moves", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "stock")
    expect(page.locator("#prompt")).to_contain_text("Choose a card", timeout=30_000)
    expect(page.locator("#problem, #trouble")).to_have_text(["", ""])
    assert user.get(path)["step"] == 5


def test_a_tile_added_offline_goes_to_its_place(service, new_page):
    run = ["R2", "R3", "R4", "R5"]
    seed = seed_where("tiles", 2, lambda state: set(run) <= set(state.racks[0]))
    page = new_page(**PHONE)
    user, path = host(service, page, "tiles", ["open"], seed, opening=1)
    choose(page, *run[1:])
    press(page, "new table")
    expect(page.locator("#prompt")).to_contain_text("All sets are good")
    page.context.set_offline(True)
    choose(page, "R2")
    press(page, "table 0")
    assert rows(page) == ["R3 R4 R5 R2"]
    press(page, "done")
    expect(page.locator("#prompt")).to_contain_text("Your move is kept")
    page.context.set_offline(False)
    wait_for(lambda: user.get(path)["view"]["table"] == [run], 30)


def test_a_guest_replaces_an_absent_host_and_is_told_of_their_own_seat(service, new_page):
    ada, gran, cy = new_page(), new_page(**PHONE), new_page()
    user, path = host(service, ada, "rummy", ["open", "open"], "422")
    join(ada, gran, "Gran")
    join(ada, cy, "Cy")
    press(ada, "stock")
    turn(ada, 0)
    ada.goto(f"{service.url}/tables")
    expect(ada.locator(".table-list")).to_contain_text("Your turn")
    expect(ada.locator("local-time")).to_contain_text(time.strftime("%Y"))

    alter(service, gran, changed_at=time.time() - 200)
    gran.reload()
    gran.locator("#exits").scroll_into_view_if_needed()
    gran.get_by_role("button", name="Replace this player").tap()
    expect(gran.get_by_label("Who takes the seat")).to_be_in_viewport()
    expect(gran.get_by_label("Who takes the seat")).to_be_focused()
    gran.get_by_label("Who takes the seat").select_option("house:expert")
    gran.get_by_role("button", name="Give the seat").dblclick()
    turn(gran)
    expect(gran.locator("#problem")).to_be_empty()
    expect(gran.locator("#moves b")).to_have_text(["house:expert", user.name])
    ada.goto(service.url + path)
    expect(ada.get_by_role("main")).to_contain_text("your seat was given to house:expert")

    alter(service, cy, changed_at=time.time() - 200)
    cy.reload()
    cy.get_by_label("Who takes the seat").select_option("open")
    press(cy, "give")
    expect(gran.get_by_role("main")).to_contain_text("your seat was opened", timeout=30_000)
    gran.get_by_role("button", name="Sit down").click()
    turn(gran)

    press(cy, "leave")
    expect(cy.get_by_role("alertdialog")).to_contain_text("the invitation link brings you back")
    cy.get_by_role("alertdialog").get_by_role("button", name="Leave").click()
    cy.get_by_role("button", name="Sit down").click()
    expect(cy.locator(".near .name")).to_have_text("Cy")
    agree(ada, "Close the table for everyone")
    expect(cy.locator("#trouble")).to_contain_text("closed", timeout=30_000)


def test_a_newcomer_is_taught_tarot(service, new_page):
    page = new_page(**PHONE)
    user, path = host(service, page, "tarot", ["open", "house:greedy", "house:greedy"], "3")
    friend = service.user()
    friend.post(f"{path}/join", {"invitation": user.get(path)["invitation"]}, 200)
    page.reload()
    expect(page.get_by_role("button", name="Garde sans")).to_contain_text("dog unseen")
    assert is_clear(page, ".near", "#dock")
    page.get_by_role("button", name="taker").click()
    expect(page.locator(".meaning")).to_contain_text("highest bidder")
    page.get_by_role("button", name="Rules").click()
    expect(page.get_by_role("dialog")).to_contain_text("Follow suit")
    assert_accessible(page)
    page.get_by_role("button", name="Close", exact=True).click()
    press(page, "offer pass")

    def answer(question, move):
        table = wait_for(lambda: (found := friend.get(path))["ask"] == question and found)
        body = {"protocol": 1, "step": table["step"], "move": move(table["view"])}
        return friend.post(f"{path}/moves", body, 200)["view"]

    answer("bid", lambda view: "garde")
    page.locator("#moves").get_by_role("button", name="garde").click()
    expect(page.locator(".meaning")).to_contain_text("counts twice")
    page.keyboard.press("Escape")
    dog = answer("discard", lambda view: view["legal"][:6])["dog"]
    answer("slam", lambda view: False)
    for _ in range(2):
        expect(page.locator("#prompt")).to_contain_text(f"the dog, which goes to {friend.name}")
        assert sorted(rows(page, ".middle")[0].split()) == sorted(dog)
        page.reload()
    press(page, "continue")
    expect(page.locator("#prompt")).to_contain_text("Choose a card to lead")

    page.get_by_role("button", name="Hint").click()
    expect(page.locator("#hint")).to_contain_text("house:expert plays", timeout=60_000)
    assert page.locator(".hinted").get_attribute("data-card") in user.get(path)["view"]["legal"]
    assert is_clear(page, ".near", "#dock")


def test_choosing_a_joker_leaves_the_hand_in_place(service, new_page):
    def can_open(state):
        return {"J", "H10", "H11", "H12", "S10"} <= set(state.hands[0])

    page = new_page(**PHONE)
    user, path = host(service, page, "joker", ["house:greedy"], seed_where("joker", 2, can_open))
    spare = [c for c in user.get(path)["view"]["hand"] if c[0] in "CD"]
    choose(page, *spare[:2])
    press(page, "send")
    step = turn(page, 0)
    press(page, "stock")
    turn(page, step)
    choose(page, "H10", "H11", "H12")
    press(page, "step")
    expect(page.locator(".spread .caption").first).to_have_text("Meld 1")
    before = page.locator(".near").bounding_box()
    choose(page, "J")
    expect(page.locator(".choices button").nth(1)).to_be_attached()
    assert page.locator(".near").bounding_box() == before
    assert is_clear(page, ".near", "#dock")
    choose(page, "S10")
    expect(page.locator(".near [aria-pressed=true]")).to_have_count(2)
    piece(page, "J").click(position={"x": 8, "y": 14})
    press(page, "send")
    expect(page.locator("#moves")).to_contain_text(re.compile("as meld [1-9]"))
    assert "meld 0" not in page.inner_text("main").lower()
