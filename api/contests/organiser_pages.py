"""Creating a contest, and the organiser's page of settings."""

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from api.blueprints import page_blueprint
from api.contests import forms
from api.contests import present as show
from api.contests.forms import change, typed
from api.context import database, reader, settings, site
from api.errors import status_of
from api.forms import number_in_form
from api.identity import signed_in
from ladder.accounts.models import User
from ladder.contests import contests, finals, organising
from ladder.contests.access import require_organiser
from ladder.contests.terms import DEFAULT_DEALS
from referee.errors import InputError

routes = page_blueprint("organiser")

_USUAL_ENTRIES, _MOST_ENTRIES = 30, 1000


@routes.get("/contests/new")
def new(**shown: object) -> str:
    contests.require_organiser_role(signed_in())
    usual = {"deals": DEFAULT_DEALS, "team_size": 1, "entries": _USUAL_ENTRIES}
    form = request.form or forms.limits_as_form(settings().limits) | usual
    return render_template("contests/new.html", form=form, **shown)


@routes.post("/contests")
def create() -> ResponseReturnValue:
    organiser = signed_in()
    try:
        terms = forms.terms_in_form(typed("game")) | {"game": typed("game")}
        if typed("step") == "edit":
            return new()
        if typed("step") == "review":
            draft = contests.draft_contest(reader(), settings(), organiser, **terms)
            entries = min(number_in_form("entries"), _MOST_ENTRIES)
            return new(draft=draft, review=show.review(draft, entries))
        with database().write() as session:
            created = contests.create_contest(session, settings(), organiser, **terms)
    except InputError as error:
        return new(error=error), status_of(error)
    return redirect(url_for("pages.contests.contest", contest_id=created.id), 303)


@routes.get("/contests/<int:contest_id>/settings")
def overview(contest_id: int, error: InputError | None = None) -> str:
    user = signed_in()
    stored = require_organiser(contests.get_contest(reader(), contest_id), user)
    return render_template(
        "contests/settings.html",
        **forms.about(stored),
        contest=show.contest(reader(), stored),
        may_edit=organising.may_edit_terms(reader(), stored),
        form=request.form if "deals" in request.form else forms.contest_as_form(stored),
        site=site(),
        error=error,
    )


@routes.post("/contests/<int:contest_id>/terms")
def edit_terms(contest_id: int) -> ResponseReturnValue:
    def edit(session: Session, contest_id: int, user: User) -> None:
        game = organising.own_contest(session, contest_id, user).game
        organising.edit_terms(session, contest_id, user, forms.terms_in_form(game))

    return change(overview, edit, contest_id)


@routes.post("/contests/<int:contest_id>/budget")
def set_budget(contest_id: int) -> ResponseReturnValue:
    user = signed_in()
    try:
        deals = forms.budget_in_form()
        if "hours" in request.form:
            hours = forms.decimal_in_form("hours", "the hours")
            deals = organising.budget_for_hours(reader(), contest_id, user, hours)
    except InputError as error:
        return overview(contest_id, error), status_of(error)
    return change(overview, organising.change_budget, contest_id, deals)


@routes.post("/contests/<int:contest_id>/extend")
def extend(contest_id: int) -> ResponseReturnValue:
    return change(overview, organising.extend, contest_id, forms.deadline_in_form())


@routes.post("/contests/<int:contest_id>/resume")
def resume(contest_id: int) -> ResponseReturnValue:
    return change(overview, finals.resume, contest_id)


@routes.post("/contests/<int:contest_id>/cancel")
def cancel(contest_id: int) -> ResponseReturnValue:
    return change(overview, organising.cancel, contest_id)


@routes.post("/contests/<int:contest_id>/invite-code")
def replace_invite_code(contest_id: int) -> ResponseReturnValue:
    return change(overview, organising.replace_invite_code, contest_id)


@routes.post("/contests/<int:contest_id>/staff")
def set_staff(contest_id: int) -> ResponseReturnValue:
    remove = "remove" in request.form
    return change(overview, organising.set_staff, contest_id, typed("name"), remove)


@routes.post("/contests/<int:contest_id>/hand-over")
def hand_over(contest_id: int) -> ResponseReturnValue:
    with database().write() as session:
        organising.hand_over(session, contest_id, signed_in(), typed("name"))
    return redirect(url_for("pages.contests.contest", contest_id=contest_id), 303)
