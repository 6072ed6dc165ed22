"""A forgotten password."""

from functools import partial

from flask import Response, after_this_request, redirect, render_template, request
from flask.typing import ResponseReturnValue

from api.blueprints import page_blueprint
from api.context import database, reader, settings, site
from api.errors import status_of
from api.identity import address, never_cached, sign_browser_in, signed_in
from ladder.accounts import mail, recovery
from referee.errors import InputError

routes = page_blueprint("recovery")
routes.after_request(never_cached)


def mail_link_afterwards(name: str) -> None:
    recovery.count_request(database(), address())
    send = partial(recovery.mail_link, database(), name, site())

    @after_this_request
    def when_sent(response: Response) -> Response:
        response.call_on_close(send)
        return response


@routes.route("/password", methods=["GET", "POST"])
def forgotten() -> str:
    if request.method == "POST":
        mail_link_afterwards(request.form.get("name", ""))
    return render_template("accounts/forgotten.html", can_mail=mail.can_mail(settings()))


@routes.post("/password/links")
def make_link() -> str:
    name = request.form.get("name", "")
    with database().write() as session:
        user, link = recovery.link_from_admin(session, signed_in(), name, site())
    made = (user.name, recovery.hand_out(database(), user, link))
    return render_template("accounts/forgotten.html", made=made)


@routes.route("/password/<secret>", methods=["GET", "POST"])
def reset(secret: str) -> ResponseReturnValue:
    name = recovery.link_holder(reader(), secret).sign_in_name
    if request.method != "POST":
        return render_template("accounts/reset.html", name=name)
    try:
        user = recovery.reset_password(database(), secret, request.form.get("new_password", ""))
    except InputError as error:
        return render_template("accounts/reset.html", name=name, error=error), status_of(error)
    sign_browser_in(user)
    return redirect("/contests", 303)
