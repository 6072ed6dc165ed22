"""Trying a draft from the editor, and asking for a game's missing messages."""

from urllib.parse import urlencode

from flask import Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from api.blueprints import page_blueprint
from api.context import database, game_at, reader
from api.forms import number_in_address, source_in_form
from api.identity import never_cached, require_owner, signed_in
from api.matches.replays import add_private_parts, chosen_place, game_response, replay_values
from api.returning import own_page, referring_page
from ladder.contests.contests import get_contest
from ladder.errors import ConflictError, NotFoundError
from ladder.matches import matches
from ladder.trials import trials
from ladder.trials.models import Trial
from referee.records.excerpt import excerpt
from referee.records.frames import Data, game_frames
from referee.records.record import Record, parse
from referee.scoring import points

routes = page_blueprint("trials")
routes.after_request(never_cached)


@routes.post("/games/<name>/trials")
def try_draft(name: str) -> ResponseReturnValue:
    game, user, contest_id = game_at(name).name, signed_in(), number_in_address("contest", 0)
    sent = source_in_form()
    with database().write() as session:
        contest = get_contest(session, contest_id) if contest_id else None
        if contest and contest.game != game:
            raise ConflictError(f"contest {contest.id} is for {contest.game}, not {game}")
        queued = trials.try_draft(session, user, game, contest, *sent)
    return redirect(url_for(".trial", trial_id=queued.id, editor=referring_page()), 303)


@routes.post("/matches/<int:match_id>/messages")
def ask_for_messages(match_id: int) -> ResponseReturnValue:
    user = signed_in()
    with database().write() as session:
        stored = matches.get_match(session, match_id)
        matches.require_record(session, stored)
        terms = matches.terms_of(stored)
        deal, rotation = chosen_place(terms, f"match {match_id}")
        seated = {str(bot): stored.entries[bot] for bot in terms.seating(rotation)}
        if (entry := seated.get(request.form.get("position", ""))) is None:
            raise NotFoundError(f"that bot does not play rotation {rotation} of match {match_id}")
        require_owner(entry.bot)
        queued = trials.ask_for_messages(session, user, entry, deal, rotation)
    return redirect(_with_present_query(url_for(".trial", trial_id=queued.id)), 303)


def _with_present_query(path: str) -> str:
    """The query holds the viewer's place, to which the owner comes back."""
    return f"{path}?{urlencode(request.args)}"


@routes.get("/trials/<int:trial_id>")
def trial(trial_id: int) -> ResponseReturnValue:
    found = trials.get_trial(reader(), signed_in(), trial_id)
    values: Data = {}
    if found.match_id:
        back = _with_present_query(url_for("pages.matches.match", match_id=found.match_id))
        if found.log is not None:
            return redirect(back, 303)
    else:
        back = own_page(request.args.get("editor"), url_for("pages.games.editor", name=found.game))
    if content := found.record:
        values = replay_values(*_chosen_game(found), lambda: [content], own=[0])
        whole = parse(content)[0]
        values["points"] = points(whole.match, whole.results)
    return render_template("trials/trial.html", trial=found, back=back, **values)


@routes.get("/trials/<int:trial_id>/game")
def game(trial_id: int) -> Response:
    """Only the replay viewer calls this, so the format may change."""
    return game_response(_chosen_game(trials.get_trial(reader(), signed_in(), trial_id))[1])


def _chosen_game(found: Trial) -> tuple[Record, Data]:
    if not found.record:
        raise ConflictError(f"trial {found.id} has no replay")
    deal, rotation = chosen_place(parse(found.record)[0].match, f"trial {found.id}")
    record = excerpt([found.record], deal, rotation)
    shown = game_frames(record, deal, rotation, next(iter(record.results.games), None))
    shown["messages"] = []
    add_private_parts(shown, 0, found.messages(), found.fouls)
    return record, shown
