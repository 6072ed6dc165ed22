"""The JSON routes of rosters and entrants."""

from api.accounts.schemas import PasswordLink
from api.blueprints import TOKEN, json_blueprint
from api.contests import present as show
from api.contests.forms import for_staff
from api.contests.schemas import ContestOut, Named
from api.context import database, reader, site
from api.identity import signed_in
from api.rosters.present import present_entrants, present_links, present_plan
from api.rosters.schemas import (
    Claim,
    EntrantList,
    Extension,
    LinkList,
    LinkRequest,
    RosterFile,
    RosterOut,
)
from ladder.accounts import recovery
from ladder.contests import entrants
from ladder.contests.access import require_organiser
from ladder.contests.contests import get_contest
from ladder.contests.organising import own_contest
from ladder.rosters import importing, links
from ladder.rosters.reading import read_roster

routes = json_blueprint("rosters", tag="Courses")


@routes.get("/contests/<int:contest_id>/entrants")
@routes.output(EntrantList)
@routes.doc(security=TOKEN, responses=[401, 403])
def list_entrants(contest_id: int) -> EntrantList:
    """Everyone who has joined or is on the roster, for the staff"""
    contest = for_staff(contest_id)
    people = entrants.everyone(reader(), contest)
    return EntrantList(items=present_entrants(reader(), contest, people))


@routes.post("/contests/<int:contest_id>/entrants/remove")
@routes.input(Named, arg_name="body")
@routes.output(ContestOut)
@routes.doc(security=TOKEN, responses=[401, 403])
def remove_entrant(contest_id: int, body: Named) -> ContestOut:
    """Remove an entrant or a team, as the organiser"""
    with database().write() as session:
        return show.contest(session, entrants.remove(session, contest_id, signed_in(), body.name))


@routes.post("/contests/<int:contest_id>/extensions")
@routes.input(Extension, arg_name="body")
@routes.output(EntrantList)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def grant_extension(contest_id: int, body: Extension) -> EntrantList:
    """Give one student or team a later deadline, as staff"""
    with database().write() as session:
        people = entrants.grant_extension(
            session, contest_id, signed_in(), body.deadline, body.name
        )
        return EntrantList(
            items=present_entrants(session, get_contest(session, contest_id), people)
        )


@routes.post("/contests/<int:contest_id>/roster")
@routes.input(RosterFile, location="files", arg_name="form")
@routes.output(RosterOut)
@routes.doc(security=TOKEN, responses=[401, 403, 413])
def import_roster(contest_id: int, form: RosterFile) -> RosterOut:
    """Import a roster, as the organiser"""
    require_organiser(get_contest(reader(), contest_id), signed_in())
    roster = read_roster(form.file.read())
    with database().write() as session:
        contest = own_contest(session, contest_id, signed_in())
        plan = importing.plan_import(session, contest, roster, form.teams)
        shown = present_plan(plan)
        if not form.dry_run:
            importing.apply_plan(session, contest, plan)
    return shown


@routes.post("/contests/<int:contest_id>/links")
@routes.input(LinkRequest, arg_name="body")
@routes.output(LinkList)
@routes.doc(security=TOKEN, responses=[401, 403, 502])
def issue_links(contest_id: int, body: LinkRequest) -> LinkList:
    """Make a one-time link for each student who needs one, and mail it if the server can"""
    terms = (signed_in(), site(), body.name, body.again)
    return present_links(links.issue_links(database(), contest_id, *terms))


@routes.post("/contests/<int:contest_id>/password-link")
@routes.input(Named, arg_name="body")
@routes.output(PasswordLink)
@routes.doc(security=TOKEN, responses=[401, 403, 409, 502])
def student_password_link(contest_id: int, body: Named) -> PasswordLink:
    """Make a link for a student who forgot their password, as the organiser"""
    with database().write() as session:
        user, link = links.password_link(session, contest_id, signed_in(), body.name, site())
    return PasswordLink(name=user.name, link=recovery.hand_out(database(), user, link))


@routes.post("/claims")
@routes.input(Claim, arg_name="body")
@routes.output(ContestOut)
@routes.doc(security=TOKEN, responses=[401, 404, 409])
def claim_place(body: Claim) -> ContestOut:
    """Attach one's account to the place on a roster that a link is for"""
    secret = body.link.strip().rpartition("/")[2]
    with database().write() as session:
        return show.contest(session, links.claim(session, secret, signed_in(), keep_address=False))
