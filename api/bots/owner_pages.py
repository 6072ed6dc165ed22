"""What an owner does with a bot: read its source, logs and losses, go back to it, try it out."""

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from api.blueprints import page_blueprint
from api.bots.pages import about
from api.bots.present import present_bot
from api.bots.source import changed_files, own_listing, shown_source
from api.context import database, game_at, page_of, reader, settings
from api.errors import status_of
from api.forms import number_in_address, number_in_form
from api.identity import require_owner, signed_in
from api.matches.present import own_messages
from api.ratings.present import present_board_entry
from ladder.bots import bots
from ladder.bots.models import RETIRED
from ladder.bots.weaknesses import Weaknesses
from ladder.errors import ConflictError
from ladder.matches import matches
from ladder.matches.models import FINISHED, Entry, StoredMatch
from ladder.matches.visibility import newest_matches
from ladder.ratings.standings import leaderboard
from referee.bots.log import where_cut
from referee.errors import InputError

routes = page_blueprint("bot_owner")

_LOGS_A_PAGE = 5
_MESSAGES_A_LOG = 200
_RIVALS = 200


@routes.get("/bots/<int:bot_id>/code")
def code(bot_id: int) -> str:
    stored = require_owner(bots.get_bot(reader(), bot_id))
    if not request.args.get("against"):
        return render_template("bots/bot_code.html", **about(stored), source=shown_source(stored))
    other = bots.get_bot(reader(), number_in_address("against", 0))
    old, new = own_listing(other), own_listing(stored)
    return render_template(
        "bots/bot_code.html",
        **about(stored),
        other=present_bot(other),
        changes=changed_files(old, new) if old and new else None,
        is_readable=bool(old and old.files and new and new.files),
    )


@routes.get("/bots/<int:bot_id>/logs")
def logs(bot_id: int) -> str:
    stored = require_owner(bots.get_bot(reader(), bot_id))
    page = number_in_address("page", 1, least=1)
    wrote = StoredMatch.entries.any((Entry.bot_id == bot_id) & Entry.log.is_not(None))
    query = newest_matches(bot_id).where(StoredMatch.status == FINISHED, wrote)
    found, more = page_of(query, page, _LOGS_A_PAGE)
    written = [
        (match.id, messages := own_messages(entry), where_cut(messages))
        for match in found
        for entry in match.entries
        if entry.bot_id == bot_id
    ]
    return render_template(
        "bots/bot_logs.html",
        **about(stored),
        logs=written,
        most=_MESSAGES_A_LOG,
        page=page,
        more=more,
    )


@routes.get("/bots/<int:bot_id>/weaknesses")
def weaknesses(bot_id: int) -> str:
    stored = require_owner(bots.get_bot(reader(), bot_id))
    game_at(stored.game)
    found = Weaknesses(reader(), stored)
    return render_template("bots/bot_weaknesses.html", **about(stored), found=found)


@routes.post("/bots/<int:bot_id>/restore")
def restore(bot_id: int) -> ResponseReturnValue:
    """The newest version is the one that plays, so going back is uploading the old file again."""
    with database().write() as session:
        old = require_owner(bots.get_bot(session, bot_id))
        if old.contest_id:
            raise ConflictError(f"bot {old.id} was a contest's entry; upload its file there again")
        if old.status != RETIRED:
            raise ConflictError(f"bot {old.id} is {old.status}; only a retired one can come back")
        file = old.filename, old.upload.content
        new = bots.accept_upload(session, settings(), old.owner, old.game, old.name, *file)
    return redirect(url_for("pages.bots.bot", bot_id=new.id), 303)


@routes.get("/bots/<int:bot_id>/challenge")
def challenge(bot_id: int, error: InputError | None = None) -> str:
    signed_in()
    stored = bots.get_bot(reader(), bot_id)
    matches.require_playable(stored.game, [stored])
    rivals, _ = page_of(leaderboard(stored.game), 1, _RIVALS)
    return render_template(
        "bots/bot_challenge.html",
        **about(stored),
        rivals=[present_board_entry(rival) for rival in rivals if rival.id != bot_id],
        opponents=_opponents(stored.game),
        most_deals=settings().challenge_deals,
        error=error,
    )


@routes.post("/bots/<int:bot_id>/challenge")
def start_challenge(bot_id: int) -> ResponseReturnValue:
    requester, game = signed_in(), bots.get_bot(reader(), bot_id).game
    try:
        seated = [bot_id, *map(number_in_form, _opponents(game))]
        terms = game, seated, request.form.get("seed") or None, number_in_form("deals")
        with database().write() as session:
            match = matches.challenge(session, settings(), requester, *terms, {})
    except InputError as error:
        return challenge(bot_id, error), status_of(error)
    return redirect(url_for("pages.matches.match", match_id=match.id), 303)


def _opponents(game: str) -> list[str]:
    """The form's field for each of the other seats."""
    return [f"opponent{seat}" for seat in range(1, game_at(game).ladder_bots)]
