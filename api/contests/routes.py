"""The JSON routes of contests."""

from collections.abc import Callable

from apiflask import FileSchema
from flask import Response

from api.blueprints import MAYBE_TOKEN, TOKEN, json_blueprint
from api.bots.present import present_bot
from api.bots.schemas import BotOut
from api.contests import present as show
from api.contests.schemas import (
    Budget,
    ContestDraft,
    ContestList,
    ContestOut,
    Deadline,
    Joining,
    Named,
    NewContest,
    NewEntry,
    NewTerms,
    Results,
    Review,
    StaffChange,
)
from api.context import database, page_of, reader, settings
from api.forms import file_in_form
from api.identity import signed_in, visitor_id
from api.matches.present import present_match
from api.matches.schemas import MatchList
from api.ratings.present import leaderboard_page
from api.ratings.schemas import BoardPaging, Leaderboard
from api.schemas import Paging, paged
from ladder.contests import contests, downloads, finals, organising, teams
from ladder.contests.contests import get_contest
from ladder.contests.models import Contest
from referee.errors import InputError

routes = json_blueprint("contests", tag="Contests")


@routes.post("/contests")
@routes.input(NewContest, arg_name="body")
@routes.output(ContestOut, 201)
@routes.doc(security=TOKEN, responses=[401, 403])
def create_contest(body: NewContest) -> ContestOut:
    """Create a contest, as a user with the organiser role"""
    with database().write() as session:
        contest = contests.create_contest(session, settings(), signed_in(), **body.model_dump())
        return show.contest(session, contest)


@routes.post("/contests/review")
@routes.input(ContestDraft, arg_name="body")
@routes.output(Review)
@routes.doc(security=TOKEN, responses=[401, 403])
def review_contest(body: ContestDraft) -> Review:
    """Check a contest's terms, and give its exact deadline and its cost. Nothing is created"""
    terms = body.model_dump(exclude={"entries"})
    draft = contests.draft_contest(reader(), settings(), signed_in(), **terms)
    return show.review(draft, body.entries)


@routes.get("/contests")
@routes.input(Paging, location="query", arg_name="paging")
@routes.output(ContestList)
@routes.doc(security=MAYBE_TOKEN)
def list_contests(paging: Paging) -> ContestList:
    """Contests, the newest first"""
    rows, more = page_of(contests.newest_contests(visitor_id()), paging.page, paging.per_page)
    return ContestList(items=[show.summary(reader(), row) for row in rows], **paged(paging, more))


@routes.get("/contests/<int:contest_id>")
@routes.output(ContestOut)
@routes.doc(security=MAYBE_TOKEN)
def read_contest(contest_id: int) -> ContestOut:
    """One contest, with the cost and the progress of its final"""
    return show.contest(reader(), get_contest(reader(), contest_id))


@routes.post("/contests/<int:contest_id>/join")
@routes.input(Joining, arg_name="body")
@routes.output(ContestOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def join_contest(contest_id: int, body: Joining) -> ContestOut:
    """Join a contest, whose organiser will be able to download the entry's source"""
    return _change(contests.join, contest_id, body.code)


@routes.post("/contests/<int:contest_id>/entries")
@routes.input(NewEntry, location="files", arg_name="form")
@routes.output(BotOut, 202)
@routes.doc(security=TOKEN, responses=[401, 403, 409, 413])
def enter_bot(contest_id: int, form: NewEntry) -> BotOut:
    """Upload one's entry, or a new version of it"""
    file = file_in_form()
    with database().write() as session:
        return present_bot(contests.enter(session, contest_id, signed_in(), *file))


@routes.post("/contests/<int:contest_id>/extend")
@routes.input(Deadline, arg_name="body")
@routes.output(ContestOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def extend_contest(contest_id: int, body: Deadline) -> ContestOut:
    """Move the deadline later, as the organiser"""
    return _change(organising.extend, contest_id, body.deadline)


@routes.post("/contests/<int:contest_id>/resume")
@routes.output(ContestOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def resume_final(contest_id: int) -> ContestOut:
    """Try again the matches of a stalled final, as the organiser"""
    return _change(finals.resume, contest_id)


@routes.post("/contests/<int:contest_id>/terms")
@routes.input(NewTerms, arg_name="body")
@routes.output(ContestOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def edit_terms(contest_id: int, body: NewTerms) -> ContestOut:
    """Change the terms before the first entry, as the organiser"""
    return _change(organising.edit_terms, contest_id, body.model_dump(exclude_none=True))


@routes.post("/contests/<int:contest_id>/budget")
@routes.input(Budget, arg_name="body")
@routes.output(ContestOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def set_budget(contest_id: int, body: Budget) -> ContestOut:
    """Set the final's budget in deals or in hours, as the organiser"""
    if ("final_deals" in body.model_fields_set) == (body.hours is not None):
        raise InputError("give either final_deals, which is null for a round robin, or hours")
    deals = body.final_deals
    if body.hours is not None:
        deals = organising.budget_for_hours(reader(), contest_id, signed_in(), body.hours)
    return _change(organising.change_budget, contest_id, deals)


@routes.post("/contests/<int:contest_id>/cancel")
@routes.output(ContestOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def cancel_contest(contest_id: int) -> ContestOut:
    """Cancel a contest whose final is not over, as the organiser"""
    return _change(organising.cancel, contest_id)


@routes.post("/contests/<int:contest_id>/invite-code")
@routes.output(ContestOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def replace_invite_code(contest_id: int) -> ContestOut:
    """Replace the invite code, as the organiser"""
    return _change(organising.replace_invite_code, contest_id)


@routes.post("/contests/<int:contest_id>/staff")
@routes.input(StaffChange, arg_name="body")
@routes.output(ContestOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def set_staff(contest_id: int, body: StaffChange) -> ContestOut:
    """Add a user to the staff or remove one, as the organiser"""
    return _change(organising.set_staff, contest_id, body.name, body.remove)


@routes.post("/contests/<int:contest_id>/hand-over")
@routes.input(Named, arg_name="body")
@routes.output(ContestOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def hand_over(contest_id: int, body: Named) -> ContestOut:
    """Make another user the organiser"""
    return _change(organising.hand_over, contest_id, body.name)


@routes.post("/contests/<int:contest_id>/team")
@routes.input(Named, arg_name="body")
@routes.output(ContestOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def form_team(contest_id: int, body: Named) -> ContestOut:
    """Start a team, whose code lets others in"""
    return _change(teams.form_team, contest_id, body.name)


@routes.post("/contests/<int:contest_id>/team/join")
@routes.input(Joining, arg_name="body")
@routes.output(ContestOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def join_team(contest_id: int, body: Joining) -> ContestOut:
    """Join a team by its code"""
    return _change(teams.join_team, contest_id, body.code)


@routes.post("/contests/<int:contest_id>/team/leave")
@routes.output(ContestOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def leave_team(contest_id: int) -> ContestOut:
    """Leave one's team"""
    return _change(teams.leave_team, contest_id)


@routes.get("/contests/<int:contest_id>/leaderboard")
@routes.input(BoardPaging, location="query", arg_name="paging")
@routes.output(Leaderboard)
def get_practice_board(contest_id: int, paging: BoardPaging) -> Leaderboard:
    """The practice leaderboard, which has no bearing on the final"""
    return leaderboard_page(get_contest(reader(), contest_id).ladder, paging)


@routes.get("/contests/<int:contest_id>/matches")
@routes.input(Paging, location="query", arg_name="paging")
@routes.output(MatchList)
@routes.doc(security=MAYBE_TOKEN)
def list_final_matches(contest_id: int, paging: Paging) -> MatchList:
    """The final's matches in the order of its schedule; none until it is over"""
    played = finals.final_matches(get_contest(reader(), contest_id))
    rows, more = page_of(played, paging.page, paging.per_page)
    return MatchList(items=list(map(present_match, rows)), **paged(paging, more))


@routes.get("/contests/<int:contest_id>/results")
@routes.output(Results)
@routes.doc(responses=[409])
def get_results(contest_id: int) -> Results:
    """The final's standings, whole"""
    return Results(items=downloads.results(get_contest(reader(), contest_id)))


@routes.get("/contests/<int:contest_id>/results.csv")
@routes.output(FileSchema(), content_type="text/csv")
@routes.doc(responses=[409])
def get_results_csv(contest_id: int) -> Response:
    """The final's standings, for a spreadsheet"""
    return show.results_file(get_contest(reader(), contest_id))


@routes.get("/contests/<int:contest_id>/bundle")
@routes.output(FileSchema(), content_type="application/zip")
@routes.doc(responses=[409])
def get_bundle(contest_id: int) -> Response:
    """The file that `cardhall audit` checks"""
    return show.bundle(get_contest(reader(), contest_id))


@routes.get("/contests/<int:contest_id>/sources")
@routes.output(FileSchema(), content_type="application/zip")
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def get_sources(contest_id: int) -> Response:
    """Every entry's upload, for the staff, after the deadline"""
    return show.sources(get_contest(reader(), contest_id))


def _change(act: Callable[..., Contest], contest_id: int, *details: object) -> ContestOut:
    with database().write() as session:
        return show.contest(session, act(session, contest_id, signed_in(), *details))
