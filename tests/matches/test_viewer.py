"""The replay viewer in a real browser: on the site, and as an exported file."""

import re
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from api.app import create_app
from api.matches.export import viewer_file
from ladder.bots.bots import add_house_bots
from ladder.settings import Settings
from referee.games import NAMES, get_game
from referee.records.frames import game_frames
from referee.records.replay import narrate, positions
from tests.browsing import assert_accessible
from tests.playing import play
from tests.replays import MARKUP, TALKER, store_match
from tests.servers import PASSWORD, Client

CARDS = "pieces => pieces.map(piece => piece.dataset.card)"
WALK = """moves => {
    const viewer = document.getElementById("viewer");
    const drawn = Array.from({length: moves + 1}, (_, move) => {
        viewer.hidden = move < moves; // Laying out each position would take most of the time.
        const cards = [...viewer.querySelectorAll(".piece")].map(piece => piece.dataset.card);
        viewer.querySelector("[aria-label='Next move']").click();
        return cards.sort();
    });
    return drawn.map(cards => cards.join());
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The pages alone, with no worker to compete with the browser."""
    app = create_app(Settings(data=tmp_path_factory.mktemp("site")))
    with closing(app.extensions["database"]) as database:
        database.migrate()
        add_house_bots(database)
        server = make_server("127.0.0.1", 0, app, threaded=True)
        threading.Thread(target=server.serve_forever).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.port}", database=database)
        server.shutdown()


@pytest.fixture(scope="module")
def tab(browser):
    """One for all these tests, since a new one costs more than most of them."""
    expect.set_options(timeout=30_000)
    with closing(browser.new_page()) as page:
        yield page


@pytest.fixture
def visit(tab):
    """Opens an address. The test fails if the page has thrown or written to the console."""
    complaints = []

    def complain(about):
        complaints.append(str(about))

    def open_page(address, phone=False, offline=False):
        tab.set_viewport_size({"width": 360 if phone else 1100, "height": 740})
        scheme = "dark" if phone else "light"
        tab.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        tab.context.set_offline(offline)
        tab.goto(address)
        return tab

    open_page.complaints = complaints
    for event in ("console", "pageerror"):
        tab.on(event, complain)
    yield open_page
    for event in ("console", "pageerror"):
        tab.remove_listener(event, complain)
    tab.context.clear_cookies()
    assert complaints == []


def stored(site, *arguments, **terms):
    match_id, record = store_match(site.database, *arguments, **terms)
    return f"{site.url}/matches/{match_id}", record


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def at_move(page, move):
    expect(page.locator(".progress")).to_have_text(re.compile(f"^{move} /"))


@pytest.mark.parametrize("name", NAMES)
def test_every_position_of_a_game_is_drawn_as_the_referee_has_it(name, site, visit):
    game = get_game(name)
    seats = 2 if game.solitaire else min(game.bot_counts[-1], 5)
    address, record = stored(site, name, ["greedy"] * seats, seed="11")
    played = record.results.games[0]
    page = visit(address, phone=NAMES.index(name) % 2)
    at_move(page, 0)
    press(page, "Next move")
    verb = game_frames(record, 0, 0, played)["frames"][1]["words"].split()[0]
    expect(page.locator(".told")).to_contain_text(re.compile(rf"greedy( \(seat 0\))? {verb}"))

    for you in [None] if game.solitaire else [None, 0]:
        if you == 0:
            page.keyboard.press("s")
            expect(page.locator(".far .face")).to_have_count(0)
        page.keyboard.press("Home")
        drawn = page.evaluate(WALK, len(played.moves))
        for cards, (state, _) in zip(drawn, positions(record.match, played), strict=True):
            assert cards.split(",") == sorted(
                str(card) if you is None or you in zone.seen_by else ""
                for zone in state.zones()
                for card in zone.cards
            )
        expect(page.locator(".told")).to_contain_text("Game over")
    assert_accessible(page)


def test_the_keys_the_address_and_what_one_seat_knew(site, visit):
    address, record = stored(site, "rummy", ["random", "greedy"], deals=3)
    game = next(g for g in record.results.games if (g.deal, g.rotation) == (1, 1))
    draws = enumerate(narrate(record.match, game), 1)
    move = next(n for n, (seat, words) in draws if seat == 1 and "from the stock" in words)
    page = visit(address)
    at_move(page, 0)
    for key, shown in [("]", "Deal 1, rotation 0"), ("r", "Deal 1, rotation 1")]:
        page.keyboard.press(key)
        expect(page.locator(".board-title")).to_contain_text(shown)
    for key in ["ArrowRight"] * (move + 1) + ["ArrowLeft"]:
        page.keyboard.press(key)
    expect(page.locator(".told .chip")).to_have_count(1)
    expect(page.locator(".near .arrived")).to_have_count(1)
    page.keyboard.press("s")
    expect(page).to_have_url(f"{address}?deal=1&rotation=1&move={move}&seat=0")

    page.reload()
    expect(page.locator(".told")).to_have_text(f"{record.bots[0]} draws from the stock")
    expect(page.locator(".moves [aria-current]")).to_have_text(
        f"{move}{record.bots[0]} draws from the stock"
    )
    expect(page.locator(".far .back")).to_have_count(8)
    page.get_by_label("Show").select_option(index=0)
    expect(page.locator(".far .face")).to_have_count(8)

    page.get_by_role("slider").fill("0")
    press(page, "Side by side")
    expect(page.locator(".felt")).to_have_count(2)
    first, second = (
        hand.locator(".piece").evaluate_all(CARDS) for hand in page.locator(".near").all()
    )
    assert first == second
    press(page, "First difference")
    one, other = (g.moves for g in record.results.games if g.deal == 1)
    at_move(page, next(n for n, (a, b) in enumerate(zip(one, other, strict=False), 1) if a != b))


def test_a_roll_is_told_with_the_position_that_shows_it(site, visit):
    address, record = stored(site, "dice", ["greedy"])
    page, rounds = visit(address), 0
    for move, (state, _) in zip(
        range(8), positions(record.match, record.results.games[0]), strict=False
    ):
        at_move(page, move)
        roll = state.view(0).roll
        expect(page.locator(".die circle")).to_have_count(roll)
        assert (f"rolls {roll}" in page.locator(".told").inner_text()) == (state.rounds > rounds)
        rounds = state.rounds
        page.keyboard.press("ArrowRight")


def test_an_owner_sees_messages_fouls_and_the_command_as_text(site, visit):
    Client(site.url).post("/users", {"name": "ada", "password": PASSWORD}, 201)
    address, _ = stored(site, "rummy", [TALKER, "random"], owner="ada", deals=4)
    page = visit(address, phone=True)
    page.get_by_role("link", name="Sign in").click()
    page.get_by_label("Name").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    page.goto(address)
    fifth = page.locator(".moves li").nth(5)
    expect(fifth.locator("pre")).to_have_text(f"[{MARKUP}] {MARKUP} in round 2")
    expect(page.locator(".commands pre")).to_contain_text("--as 0 --deal 0 --trusted")
    for deal in (0, 1):
        press(page, "Next foul (3)")
        expect(page).to_have_url(f"{address}?deal={deal}&rotation=0&move=9")
    expect(page.locator(".told")).to_contain_text(f"{MARKUP} fouled: illegal move.")
    expect(page.locator(".told pre")).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    assert_accessible(page)

    page.get_by_label("Show").select_option(value="1")
    expect(page.locator(".told pre, .moves pre")).to_have_count(0)
    page.get_by_label("Rotation").select_option(value="1")
    expect(page.locator(".told")).to_contain_text("not played")


def test_a_server_that_is_away_gets_one_line(site, visit):
    page = visit(stored(site, "dice", ["greedy"], deals=2)[0])
    at_move(page, 0)
    page.route(re.compile(r"/game\?"), lambda route: route.abort(), times=1)
    press(page, "Next deal")
    expect(page.get_by_role("status")).to_contain_text("the server cannot be reached")
    press(page, "Next deal")
    expect(page.locator(".board-title")).to_contain_text("Deal 1")
    expect(page.get_by_role("status")).to_be_empty()
    assert "Failed to load resource" in visit.complaints.pop()


def test_a_game_can_be_read_with_no_javascript(site, browser):
    address, record = stored(site, "rummy", ["greedy", "random"])
    told = narrate(record.match, record.results.games[0])
    story = [f"{record.bots[seat]} {words}" for seat, words in told]
    with closing(browser.new_page(java_script_enabled=False)) as page:
        page.goto(address)
        assert page.locator("#moves li").all_inner_texts() == story
        page.get_by_role("link", name="Next move").click()
        assert page.locator("#told").inner_text() == f"1. {story[0]}"
        assert page.locator("#zones tr").first.locator(".card").count() == 8


@pytest.mark.parametrize("name", NAMES)
def test_the_exported_file_works_offline_and_keeps_names_as_text(name, visit, tmp_path):
    record = play(name, ["greedy"] * get_game(name).ladder_bots, deals=3, seed=MARKUP)
    record.bots[0] = f"{MARKUP}<!--$script"
    path = tmp_path / "replay.html"
    path.write_bytes(viewer_file(record, [0, 2]))
    page = visit(f"{path.as_uri()}#deal=1", offline=True)
    expect(page.get_by_role("status")).to_contain_text("Deal 1 is not in this file")
    expect(page.locator(".near .name")).to_have_text(record.bots[0])
    expect(page.locator(".near .face").first).to_be_visible()
    page.keyboard.press("]")
    expect(page.locator(".board-title")).to_contain_text("Deal 2")
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(f"{path.as_uri()}#deal=2&rotation=0&move=1")
    expect(page.locator("img")).to_have_count(0)


def test_play_pause_and_motion(site, visit):
    address, _ = stored(site, "rummy", ["random", "random"])
    page = visit(address)
    at_move(page, 0)
    step = """() => {
        document.querySelector("[aria-label='Next move']").click();
        return document.getAnimations().length;
    }"""
    assert page.evaluate(step) == 0
    page.emulate_media(reduced_motion="no-preference")
    assert page.evaluate(step) > 0

    page.clock.install()
    page.clock.pause_at("2100-01-01")
    page.keyboard.press("+")
    page.keyboard.press("Space")
    page.clock.run_for(4 * 550 + 100)
    press(page, "Pause")
    page.clock.run_for(5000)
    page.clock.resume()
    at_move(page, 7)
