"""The entrants page, where staff import the roster, send links and grant extensions."""

from flask import current_app, render_template, request
from flask.typing import ResponseReturnValue
from itsdangerous import BadData, URLSafeSerializer
from sqlalchemy.orm import Session

from api.blueprints import page_blueprint
from api.contests.forms import about, change, deadline_in_form, for_staff, typed
from api.context import database, reader, settings, site
from api.downloads import download
from api.errors import status_of
from api.identity import never_cached, signed_in
from api.rosters.present import present_entrants, present_links, present_plan
from api.rosters.schemas import LinkOut
from ladder.accounts import mail, recovery
from ladder.accounts.models import User
from ladder.contests import entrants
from ladder.contests.access import require_organiser
from ladder.contests.organising import own_contest
from ladder.contests.spreadsheets import write_csv
from ladder.rosters import importing, links
from ladder.rosters.reading import Roster, read_roster
from referee.errors import InputError

routes = page_blueprint("rosters")
routes.after_request(never_cached)


@routes.get("/contests/<int:contest_id>/entrants")
def listed(contest_id: int, **notices: object) -> str:
    stored = for_staff(contest_id)
    return render_template(
        "rosters/entrants.html",
        **about(stored),
        entrants=present_entrants(reader(), stored, entrants.everyone(reader(), stored)),
        can_mail=mail.can_mail(settings()),
        **notices,
    )


@routes.post("/contests/<int:contest_id>/roster/preview")
def preview(contest_id: int) -> ResponseReturnValue:
    stored, file = require_organiser(for_staff(contest_id), signed_in()), request.files.get("file")
    try:
        roster = read_roster(file.read() if file else b"")
        plan = importing.plan_import(reader(), stored, roster, "teams" in request.form)
    except InputError as error:
        return listed(contest_id, error=error), status_of(error)
    carried = _signer().dumps(roster.model_dump())
    return render_template(
        "rosters/preview.html", **about(stored), plan=present_plan(plan), carried=carried
    )


@routes.post("/contests/<int:contest_id>/roster")
def import_roster(contest_id: int) -> ResponseReturnValue:
    def apply(session: Session, contest_id: int, user: User) -> None:
        stored = own_contest(session, contest_id, user)
        try:
            roster = Roster(**_signer().loads(typed("roster")))
        except BadData:
            raise InputError("the preview is damaged; choose the file again") from None
        plan = importing.plan_import(session, stored, roster, "teams" in request.form)
        importing.apply_plan(session, stored, plan)

    return change(listed, apply, contest_id)


def _signer() -> URLSafeSerializer:
    """The preview's form carries the roster, so that just what was shown is applied."""
    return URLSafeSerializer(current_app.config["SECRET_KEY"], salt="roster")


@routes.post("/contests/<int:contest_id>/links")
def issue_links(contest_id: int) -> ResponseReturnValue:
    terms = (signed_in(), site(), typed("name"), "again" in request.form)
    try:
        issued = present_links(links.issue_links(database(), contest_id, *terms))
    except InputError as error:
        return listed(contest_id, error=error), status_of(error)
    if issued.items and not (typed("name") or mail.can_mail(settings())):
        rows = [LinkOut.model_fields, *(item.model_dump().values() for item in issued.items)]
        return download(write_csv(rows), f"contest-{contest_id}-links.csv", "text/csv")
    return listed(contest_id, issued=issued)


@routes.post("/contests/<int:contest_id>/password-link")
def password_link(contest_id: int) -> ResponseReturnValue:
    organiser = signed_in()
    try:
        with database().write() as session:
            user, link = links.password_link(session, contest_id, organiser, typed("name"), site())
        return listed(contest_id, reset=(user.name, recovery.hand_out(database(), user, link)))
    except InputError as error:
        return listed(contest_id, error=error), status_of(error)


@routes.post("/contests/<int:contest_id>/extensions")
def grant_extension(contest_id: int) -> ResponseReturnValue:
    return change(listed, entrants.grant_extension, contest_id, deadline_in_form(), typed("name"))


@routes.post("/contests/<int:contest_id>/entrants/remove")
def remove(contest_id: int) -> ResponseReturnValue:
    return change(listed, entrants.remove, contest_id, typed("name"))
