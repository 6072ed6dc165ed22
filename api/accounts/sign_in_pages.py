"""Signing up, in and out."""

from collections.abc import Callable
from functools import partial

from flask import redirect, render_template, request
from flask.typing import ResponseReturnValue

from api.blueprints import page_blueprint
from api.context import database, settings
from api.errors import status_of
from api.identity import address, sign_browser_in, sign_browser_out
from api.returning import own_page
from ladder.accounts import admission
from ladder.accounts.models import User
from ladder.storage.database import Database
from referee.errors import InputError

routes = page_blueprint("accounts")


@routes.context_processor
def _policy() -> dict[str, object]:
    return {"registration": settings().registration, "has_sign_on": bool(settings().oidc_issuer)}


@routes.route("/signup", methods=["GET", "POST"])
def sign_up() -> ResponseReturnValue:
    code = request.form.get("invite_code", "")
    return _credentials_form(partial(admission.sign_up, code=code), is_new=True)


@routes.route("/login", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    return _credentials_form(admission.sign_in, is_new=False)


@routes.post("/logout")
def sign_out() -> ResponseReturnValue:
    sign_browser_out()
    return redirect("/", 303)


def _credentials_form(
    admit: Callable[[Database, str, str, str], User], is_new: bool
) -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("accounts/sign_in.html", is_new=is_new)
    try:
        typed = request.form.get("name", ""), request.form.get("password", "")
        user = admit(database(), address(), *typed)
    except InputError as error:
        return render_template("accounts/sign_in.html", is_new=is_new, error=error), status_of(
            error
        )
    sign_browser_in(user)
    return redirect(own_page(request.args.get("next")), 303)
