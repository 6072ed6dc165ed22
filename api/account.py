"""The JSON routes of one's own account."""

from datetime import UTC, datetime

from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from api import schemas
from api.context import database, page_of
from api.identity import confirmed, signed_in
from api.v1 import TOKEN, paged
from ladder import accounts, credentials, erasure
from ladder.models import Token

routes = APIBlueprint("account", __name__, tag="Account")


class Account(BaseModel):
    name: str
    roles: list[str]


class Confirmation(schemas.Request):
    password: str = Field(max_length=1000)


class PasswordChange(Confirmation):
    new_password: str = Field(max_length=1000)


class TokenOut(BaseModel):
    id: int
    label: str
    created_at: datetime


class TokenList(schemas.Paged):
    items: list[TokenOut]


def shown(token: Token) -> TokenOut:
    made = datetime.fromtimestamp(token.created_at, UTC)
    return TokenOut(id=token.id, label=token.label, created_at=made)


@routes.get("/account")
@routes.output(Account)
@routes.doc(security=TOKEN, responses=[401])
def get_account() -> Account:
    """Whose token this is"""
    return Account(name=signed_in().name, roles=signed_in().roles)


@routes.post("/account/password")
@routes.input(PasswordChange, arg_name="body")
@routes.output(schemas.NewToken)
@routes.doc(security=TOKEN, responses=[401, 429])
def change_password(body: PasswordChange) -> schemas.NewToken:
    """Change one's password. Every token is revoked, and a new one is given"""
    user = credentials.set_password(database(), confirmed(body.password).id, body.new_password)
    return schemas.NewToken(token=accounts.issue_token(database(), user))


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
@routes.input(schemas.Paging, location="query", arg_name="paging")
@routes.output(TokenList)
@routes.doc(security=TOKEN, responses=[401])
def list_tokens(paging: schemas.Paging) -> TokenList:
    """One's tokens, the newest first"""
    rows, more = page_of(credentials.tokens_of(signed_in()), paging.page, paging.per_page)
    return TokenList(items=list(map(shown, rows)), **paged(paging, more))


@routes.post("/tokens/<int:token_id>/revoke")
@routes.output({}, 204)
@routes.doc(security=TOKEN, responses=[401])
def revoke_token(token_id: int) -> str:
    """Revoke one of one's tokens"""
    with database().write() as session:
        credentials.revoke_token(session, signed_in(), token_id)
    return ""
