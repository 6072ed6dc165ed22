"""One's own duels, and a duel's page."""

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from api.blueprints import page_blueprint
from api.context import database, page_of, reader, settings
from api.duels.present import present_duel
from api.errors import status_of
from api.forms import number_in_address, number_in_form
from api.identity import signed_in
from ladder.duels import duels
from ladder.jobs.cancelling import cancel_duel, may_cancel
from referee.duel import in_words
from referee.errors import InputError

routes = page_blueprint("duels")

_ROWS = 25


@routes.get("/duels")
def own(error: InputError | None = None) -> str:
    page = number_in_address("page", 1, least=1)
    rows, more = page_of(duels.own_duels(signed_in()), page, _ROWS)
    listed = [present_duel(reader(), row) for row in rows]
    return render_template("duels/duels.html", duels=listed, page=page, more=more, error=error)


@routes.post("/duels")
def start() -> ResponseReturnValue:
    requester = signed_in()
    try:
        bots = number_in_form("new"), number_in_form("old")
        cap = number_in_form("cap") if request.form.get("cap") else None
        by = request.form.get("by", "deals")
        with database().write() as session:
            started = duels.start_duel(session, settings(), requester, *bots, None, cap, {}, by)
    except InputError as error:
        return own(error), status_of(error)
    return redirect(url_for(".duel", duel_id=started.id), 303)


@routes.get("/duels/<int:duel_id>")
def duel(duel_id: int) -> str:
    stored = duels.get_duel(reader(), duel_id)
    found = present_duel(reader(), stored)
    by_owner = stored.new.name == stored.old.name and stored.new.owner_id != stored.old.owner_id
    names = (
        f"{bot.name} v{bot.version}" + f" by {bot.owner}" * by_owner
        for bot in (found.new, found.old)
    )
    return render_template(
        "duels/duel.html",
        duel=found,
        verdict=in_words(found.model_dump(), *names),
        may_cancel=may_cancel(signed_in(), stored),
    )


@routes.post("/duels/<int:duel_id>/cancel")
def cancel(duel_id: int) -> ResponseReturnValue:
    with database().write() as session:
        stored = cancel_duel(session, duel_id, user := signed_in())
    if stored.requester_id != user.id:
        return redirect(url_for("pages.admin.overview"), 303)  # An admin cannot open its page.
    return redirect(url_for(".duel", duel_id=duel_id), 303)
