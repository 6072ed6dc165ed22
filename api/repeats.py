"""Keeps a form from acting twice, when a double click or a reload sends it again.

Each form that a page draws has a random `form_key`. A request with the same key, address and fields
as one that changed something is not run: it is sent to where the first one led.
"""

import hashlib
import json
import secrets
import time
from contextlib import suppress

from flask import Flask, Response, flash, g, has_request_context, redirect, request
from flask.typing import ResponseReturnValue
from sqlalchemy import event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from api.context import API, database
from api.identity import sign_browser_in
from api.returning import referring_page
from ladder.accounts.models import User
from ladder.errors import ConflictError
from ladder.forms import submissions
from ladder.forms.models import Submission

_DOUBLE_CLICK_SECONDS = 60
_RELOAD_SECONDS = 7 * 86400
"""A page that answers a form can be reloaded for as long as its tab is open. A redirect cannot."""
_WAITS, _WAIT_SECONDS = 50, 0.1


def attach(app: Flask) -> None:
    """Call it after the CSRF check is attached, so that a forged request stores nothing."""
    app.add_template_global(lambda: secrets.token_hex(16), "form_key")
    app.before_request(_run_only_the_first)
    app.after_request(_remember_the_outcome)


@event.listens_for(Session, "after_commit")
def _note_change(session: Session) -> None:
    if has_request_context() and "submission" in g:
        g.has_changed = True


def _run_only_the_first() -> ResponseReturnValue | None:
    is_page = request.endpoint and not request.path.startswith(API)
    if not (is_page and request.method == "POST" and request.form.get("form_key")):
        return None
    sha256 = _digest()
    for _ in range(_WAITS):
        with database().write() as session:
            first = None if submissions.claim(session, sha256) else session.get(Submission, sha256)
            user = session.get(User, first.user_id) if first and first.user_id else None
        if first is None:
            g.submission = sha256
            return None
        if first.location:
            if user:  # The browser dropped the first answer, and its cookie with it.
                sign_browser_in(user)
            flash("That form was sent twice. It was acted on only once.")
            return redirect(first.location, 303)
        time.sleep(_WAIT_SECONDS)
    raise ConflictError("this form was sent already, and the server is still working on it")


def _digest() -> str:
    files = []
    for field, file in request.files.items(multi=True):
        files.append([field, file.filename, hashlib.sha256(file.read()).hexdigest()])
        file.seek(0)
    sent = [request.full_path, list(request.form.items(multi=True)), files]
    return hashlib.sha256(json.dumps(sent).encode()).hexdigest()


def _remember_the_outcome(response: Response) -> Response:
    if (sha256 := g.pop("submission", None)) is None:
        return response
    location, user_id = response.location or referring_page(), g.get("signed_in_id")
    # A refusal or a preview may be sent again, and so may the way to a sign-on provider.
    has_acted = g.get("has_changed") and response.status_code < 400 and location.startswith("/")
    seconds = _DOUBLE_CLICK_SECONDS if response.location or user_id else _RELOAD_SECONDS
    # The answer matters more than this note, and the claim lapses by itself.
    with suppress(DBAPIError), database().write() as session:
        if has_acted:
            submissions.finish(session, sha256, location, user_id, seconds)
        else:
            submissions.release(session, sha256)
    return response
