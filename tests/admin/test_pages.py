"""Finding and moderating users and bots on /admin."""

import re

import pytest

from ladder.accounts.accounts import set_role
from ladder.ratings.standings import refit
from tests.api.site import API, refused, sign_in, sign_up, submit, upload
from tests.stored import GREEDY, activate, add_version, finish, queue


@pytest.fixture
def admin(client, database):
    sign_up(client, "root")
    set_role(database, "root", "admin", held=True)
    sign_in(client, "root")
    return client


@pytest.fixture
def rude(client, database, settings):
    """The token, the browser and the rated bot of a user with a rude name."""
    token, browser = sign_up(client, "Ärger"), client.application.test_client()
    sign_in(browser, "Ärger")
    bot = activate(database, add_version(database, settings, "Ärger", "Übel"))
    finish(database, queue(database, (bot, GREEDY))[0])
    refit(database, "rummy")
    return token, browser, bot


def address_of(page, act):
    return re.search(rf'action="(/admin/{act}[^"]*)"', page.text)[1]


def test_a_user_is_found_suspended_and_hidden(admin, rude, database):
    token, browser, bot = rude
    assert f'"/bots/{bot}"' in admin.get("/games/rummy?q=üB").text
    found = admin.get("/admin/search?q=äR")
    assert (f'"/bots/{bot}"' in found.text, ">root <" in found.text) == (True, False)
    suspend = address_of(found, r"users/\d+/suspend")
    assert "Ärger is suspended" in admin.get(submit(admin, suspend).location).text
    refused(admin.get(f"{API}/account", headers=token), 403, "suspended")
    submit(admin, suspend.replace("suspend", "reinstate"))
    submit(admin, address_of(found, r"users/\d+/hide"))
    submit(admin, address_of(found, r"bots/\d+/hide"))
    refit(database, "rummy")
    for path in ("/games/rummy", f"/bots/{bot}", "/matches/1", f"{API}/matches/1"):
        text = browser.get(path).text
        assert f"hidden {bot}" in text
        assert not re.search("rger|bel\\b", re.sub("label", "", text, flags=re.I)), path
    assert f'"/bots/{bot}"' not in admin.get("/games/rummy?q=ärger").text
    sign_in(browser, "Ärger")
    changed = submit(browser, "/account/password", password="correct horse", new_password="x" * 8)
    assert changed.status_code == 200


def test_a_disabled_bot_stays_off(admin, rude):
    token, browser, bot = rude
    submit(admin, f"/admin/bots/{bot}/disable", reason="it insults people")
    page = browser.get(f"/bots/{bot}").text
    assert ("it insults people" in page, "Go back to this version" in page) == (True, False)
    assert "Going back" not in page
    assert submit(browser, f"/bots/{bot}/restore").status_code == 409
    refused(upload(admin, token, "#", name="another"), 409, "an admin disabled this file")
    assert upload(admin, token, "# mended", name="Übel").status_code == 202
