"""Where a student's one-time link leads."""

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from api.blueprints import page_blueprint
from api.contests.forms import typed
from api.context import database, reader
from api.errors import status_of
from api.identity import never_cached, sign_browser_in, visitor
from ladder.contests.contests import notice
from ladder.rosters import links
from referee.errors import InputError

routes = page_blueprint("claims")
routes.after_request(never_cached)


@routes.get("/claim/<secret>")
def offer(secret: str, error: InputError | None = None) -> str:
    """Opening the link does not use it up, since mail scanners open links too."""
    stored, entrant = links.invited(reader(), secret)
    return render_template(
        "rosters/claim.html", stored=stored, entrant=entrant, notice=notice(stored), error=error
    )


@routes.post("/claim/<secret>")
def claim(secret: str) -> ResponseReturnValue:
    try:
        if user := visitor():
            with database().write() as session:
                stored = links.claim(session, secret, user, "keep_address" in request.form)
        else:
            chosen = typed("name"), typed("password")
            stored, user = links.claim_with_new_account(database(), secret, *chosen)
            sign_browser_in(user)
    except InputError as error:
        return offer(secret, error), status_of(error)
    return redirect(url_for("pages.contests.contest", contest_id=stored.id), 303)
