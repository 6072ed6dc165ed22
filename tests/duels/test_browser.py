"""A duel between the longest names, on a phone."""

from playwright.sync_api import expect

from ladder.accounts.accounts import set_role
from tests.api.site import on_sqlite, sign_up
from tests.browsing import PHONE, assert_accessible, enter, press
from tests.stored import GREEDY, activate, add_version

pytestmark = on_sqlite
LONGEST = "W" * 40


def test_a_duel_starts_once_fits_a_phone_and_asks_before_it_is_cancelled(
    client, database, settings, url, visitor
):
    sign_up(client, LONGEST)
    set_role(database, LONGEST, "admin", held=True)
    bot = activate(database, add_version(database, settings, LONGEST, LONGEST))
    page = visitor(f"{url}/login", **PHONE)
    page.route("**/events/**", lambda route: route.fulfill(status=204))  # This server has none.
    enter(page, LONGEST)
    page.goto(f"{url}/duels?new={bot}&old={GREEDY}")
    page.get_by_role("button", name="Start the duel").dblclick(delay=60)
    expect(page).to_have_url(f"{url}/duels/1")
    for path in ("/matches/1", "/queue", "/admin", "/duels"):
        page.goto(url + path)
        assert_accessible(page)
    expect(page.locator("#duels a", has_text="Duel")).to_have_count(1)

    page.goto(f"{url}/matches/1")
    press(page, "Cancel its duel")
    page.wait_for_event("response")  # The question must outlast an update of the page.
    page.get_by_role("alertdialog").get_by_role("button", name="Cancel its duel").click()
    expect(page.locator("#status")).to_have_text("cancelled")
