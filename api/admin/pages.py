"""The admin's page: queues, workers and failures."""

from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from api.blueprints import page_blueprint
from api.context import database, page_of, reader
from api.forms import number_in_address
from api.identity import signed_in
from ladder.accounts.accounts import ADMIN
from ladder.admin.health import health
from ladder.admin.moderation import retry_failed
from ladder.admin.usage import heaviest_users, largest_requests
from ladder.errors import ForbiddenError
from ladder.jobs.jobs import MATCHES
from ladder.jobs.models import Job
from ladder.matches.models import FAILED, StoredMatch

routes = page_blueprint("admin")

_ROWS = 50


@routes.before_request
def require_admin() -> None:
    if ADMIN not in signed_in().roles:
        raise ForbiddenError("this is for admins alone")


@routes.get("/admin")
def overview() -> str:
    page = number_in_address("page", 1, least=1)
    failed = select(StoredMatch).where(StoredMatch.status == FAILED, ~StoredMatch.cancelled)
    failures, more = page_of(failed.order_by(StoredMatch.id.desc()), page, _ROWS)
    held = reader().scalars(select(Job).where(Job.lease.is_not(None)))
    retried, _ = page_of(select(Job).where(Job.error.is_not(None)).order_by(Job.id), 1, _ROWS)
    return render_template(
        "admin/admin.html",
        health=health(reader()),
        held=held.all(),
        matches_queue=MATCHES,
        users=heaviest_users(reader()),
        requests=largest_requests(reader()),
        retried=retried,
        failures=failures,
        page=page,
        more=more,
    )


@routes.post("/admin/retry")
def retry() -> ResponseReturnValue:
    with database().write() as session:
        retry_failed(session)
    return redirect(url_for(".overview"), 303)
