"""One's own account: tokens, password and deletion."""

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from api.accounts.present import present_token
from api.blueprints import page_blueprint
from api.context import database, page_of, reader, settings
from api.errors import status_of
from api.forms import number_in_address
from api.identity import address, confirmed, sign_browser_in, sign_browser_out, signed_in
from ladder.accounts import accounts, credentials, erasure, throttle
from referee.errors import InputError

routes = page_blueprint("own_account")

_ROWS = 25


@routes.get("/account")
def account(**notices: object) -> ResponseReturnValue:
    page = number_in_address("page", 1, least=1)
    rows, more = page_of(credentials.tokens_of(signed_in()), page, _ROWS)
    tokens = list(map(present_token, rows))
    notices["has_sign_on"] = bool(settings().oidc_issuer)
    text = render_template("accounts/account.html", tokens=tokens, page=page, more=more, **notices)
    error = notices.get("error")
    status = status_of(error) if isinstance(error, InputError) else 200
    return text, status, {"Cache-Control": "no-store"}


@routes.post("/account/tokens")
def make_token() -> ResponseReturnValue:
    user = signed_in()
    try:
        with database().write() as session:
            throttle.spend(session, "sign_ins", address())
        token = accounts.issue_token(database(), user, request.form.get("label", ""))
    except InputError as error:
        return account(error=error)
    return _account_after_change(new_token=token)


@routes.post("/account/tokens/<int:token_id>/revoke")
def revoke_token(token_id: int) -> ResponseReturnValue:
    with database().write() as session:
        credentials.revoke_token(session, signed_in(), token_id)
    return redirect(url_for(".account"), 303)


@routes.post("/account/password")
def change_password() -> ResponseReturnValue:
    try:
        if (user := signed_in()).password_hash:  # Single sign-on makes accounts that have none.
            confirmed(request.form.get("password", ""))
        user = credentials.set_password(database(), user.id, request.form.get("new_password", ""))
    except InputError as error:
        return account(error=error)
    sign_browser_in(user)
    return _account_after_change(password_changed=True)


@routes.post("/account/delete")
def delete() -> ResponseReturnValue:
    try:
        user = confirmed(request.form.get("password", ""))
        with database().write() as session:
            erasure.delete_account(session, user.id)
    except InputError as error:
        return account(error=error)
    sign_browser_out()
    return redirect("/", 303)


def _account_after_change(**notices: object) -> ResponseReturnValue:
    reader().rollback()  # The reader's transaction began before the change.
    return account(**notices)
