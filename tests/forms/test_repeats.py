"""A form that reaches the server twice acts once."""

import io
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import func, select, update

from ladder.accounts.models import Token
from ladder.bots.models import Bot
from ladder.forms import submissions
from ladder.forms.models import Submission
from tests.api.site import form_fields, on_sqlite, sign_in, sign_up
from tests.commands import PLAIN_BOT
from tests.servers import PASSWORD


def count(database, model, *conditions):
    with database.read() as session:
        return session.scalar(select(func.count()).select_from(model).where(*conditions))


def same_browser(client):
    """A copy whose cookies stay as they are now, as when a browser drops an answer."""
    twin = client.application.test_client()
    twin.set_cookie("cardhall", client.get_cookie("cardhall").value)
    return twin


def test_uploads_that_arrive_together_make_one_version(client, database):
    sign_up(client, "ann")
    sign_in(client, "ann")
    fields = form_fields(client, "/games/rummy")

    def send(source):
        data = fields | {"name": "mine", "file": (io.BytesIO(source.encode()), "bot.py")}
        return same_browser(client).post("/games/rummy", data=data).location

    with ThreadPoolExecutor(4) as threads:
        (address,) = set(threads.map(send, [PLAIN_BOT] * 4))
    assert count(database, Bot, Bot.name == "mine") == 1
    assert send(PLAIN_BOT + "# changed") != address
    assert count(database, Bot, Bot.name == "mine") == 2


def test_a_repeated_sign_up_signs_in_and_another_password_does_not(client):
    form = form_fields(client, "/signup") | {"name": "ann", "password": PASSWORD}
    second, stranger = same_browser(client), same_browser(client)
    assert client.post("/signup", data=form).status_code == 303
    assert second.post("/signup", data=form).status_code == 303
    assert second.get("/account").status_code == 200
    assert "taken" in stranger.post("/signup", data=form | {"password": "another one"}).text
    assert stranger.get("/account").status_code == 401


def test_a_reload_makes_no_second_token_until_the_note_of_it_lapses(client, database):
    sign_up(client, "ann")
    sign_in(client, "ann")
    form = form_fields(client, "/account") | {"label": "laptop"}
    terms = {"data": form, "headers": {"Referer": "http://localhost/account"}}
    assert 'id="new-token"' in client.post("/account/tokens", **terms).text
    again = client.post("/account/tokens", **terms, follow_redirects=True)
    assert (again.request.path, "acted on only once" in again.text) == ("/account", True)
    assert count(database, Token, Token.label == "laptop") == 1
    with database.write() as session:
        submissions.delete_expired(session)
        assert session.execute(update(Submission).values(expires=0)).rowcount == 1
    client.post("/account/tokens", **terms)
    assert count(database, Token, Token.label == "laptop") == 2


@on_sqlite
def test_a_refused_form_is_judged_again(client, database):
    form = form_fields(client, "/login") | {"name": "ann", "password": PASSWORD}
    assert client.post("/login", data=form).status_code == 401
    assert count(database, Submission) == 0
    sign_up(client, "ann")
    assert client.post("/login", data=form).status_code == 303
