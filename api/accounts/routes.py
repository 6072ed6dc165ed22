"""The JSON routes of accounts and tokens."""

from api.accounts.present import present_token
from api.accounts.recovery_pages import mail_link_afterwards
from api.accounts.schemas import (
    Account,
    Confirmation,
    NewToken,
    NewUser,
    PasswordChange,
    PasswordLink,
    PasswordReset,
    TokenList,
    TokenRequest,
    UserName,
)
from api.blueprints import MAIN_TAG, TOKEN, json_blueprint, needs_no_token
from api.context import database, page_of, site
from api.identity import address, confirmed, signed_in
from api.schemas import Paging, paged
from ladder.accounts import accounts, admission, credentials, erasure, recovery

routes = json_blueprint("accounts", tag="Account")


@routes.get("/account")
@routes.output(Account)
@routes.doc(security=TOKEN, responses=[401])
def get_account() -> Account:
    """Whose token this is"""
    return Account(name=signed_in().name, roles=signed_in().roles)


@routes.post("/account/password")
@routes.input(PasswordChange, arg_name="body")
@routes.output(NewToken)
@routes.doc(security=TOKEN, responses=[401, 429])
def change_password(body: PasswordChange) -> NewToken:
    """Change one's password. Every token is revoked, and a new one is given"""
    user = credentials.set_password(database(), confirmed(body.password).id, body.new_password)
    return NewToken(token=accounts.issue_token(database(), user))


@routes.post("/account/delete")
@routes.input(Confirmation, arg_name="body")
@routes.output({}, 204)
@routes.doc(security=TOKEN, responses=[401, 409, 429])
def delete_account(body: Confirmation) -> str:
    """Delete one's account, sources and logs for good"""
    user = confirmed(body.password)
    with database().write() as session:
        erasure.delete_account(session, user.id)
    return ""


@routes.get("/tokens")
@routes.input(Paging, location="query", arg_name="paging")
@routes.output(TokenList)
@routes.doc(security=TOKEN, responses=[401])
def list_tokens(paging: Paging) -> TokenList:
    """One's tokens, the newest first"""
    rows, more = page_of(credentials.tokens_of(signed_in()), paging.page, paging.per_page)
    return TokenList(items=list(map(present_token, rows)), **paged(paging, more))


@routes.post("/tokens/<int:token_id>/revoke")
@routes.output({}, 204)
@routes.doc(security=TOKEN, responses=[401])
def revoke_token(token_id: int) -> str:
    """Revoke one of one's tokens"""
    with database().write() as session:
        credentials.revoke_token(session, signed_in(), token_id)
    return ""


@routes.post("/users")
@routes.input(NewUser, arg_name="body")
@routes.output(NewToken, 201)
@routes.doc(tags=[MAIN_TAG], responses=[403, 409, 429])
@needs_no_token
def sign_up(body: NewUser) -> NewToken:
    """Make an account"""
    user = admission.sign_up(database(), address(), body.name, body.password, body.invite_code)
    return NewToken(token=accounts.issue_token(database(), user))


@routes.post("/tokens")
@routes.input(TokenRequest, arg_name="body")
@routes.output(NewToken, 201)
@routes.doc(tags=[MAIN_TAG], responses=[401, 403, 429])
@needs_no_token
def new_token(body: TokenRequest) -> NewToken:
    """Get another token for an account"""
    user = admission.sign_in(database(), address(), body.name, body.password)
    return NewToken(token=accounts.issue_token(database(), user, body.label))


@routes.post("/password/forgotten")
@routes.input(UserName, arg_name="body")
@routes.output({}, 204)
@routes.doc(responses=[429])
@needs_no_token
def forgotten_password(body: UserName) -> str:
    """Mail a link to the account with this name or address, if it has an address"""
    mail_link_afterwards(body.name)
    return ""


@routes.post("/password/links")
@routes.input(UserName, arg_name="body")
@routes.output(PasswordLink)
@routes.doc(security=TOKEN, responses=[401, 403, 404, 502])
def password_link(body: UserName) -> PasswordLink:
    """Make a link for a user who forgot their password, as an admin"""
    with database().write() as session:
        user, link = recovery.link_from_admin(session, signed_in(), body.name, site())
    return PasswordLink(name=user.name, link=recovery.hand_out(database(), user, link))


@routes.post("/password/reset")
@routes.input(PasswordReset, arg_name="body")
@routes.output(NewToken)
@routes.doc(responses=[404])
@needs_no_token
def reset_password(body: PasswordReset) -> NewToken:
    """Set a new password with a link. Every token is revoked, and a new one is given"""
    secret = body.link.strip().rpartition("/")[2]
    user = recovery.reset_password(database(), secret, body.new_password)
    return NewToken(token=accounts.issue_token(database(), user))
