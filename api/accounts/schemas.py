"""What the routes of accounts take and give."""

from datetime import datetime

from pydantic import BaseModel, Field

from api.schemas import Paged, Request


class Credentials(BaseModel):
    name: str = Field(max_length=200)
    password: str = Field(max_length=1000)


class NewUser(Credentials):
    invite_code: str = Field("", description="For a server that asks for one.")


class TokenRequest(Credentials):
    label: str = Field("", description="To tell this token from one's others.")


class NewToken(BaseModel):
    token: str


class Account(BaseModel):
    name: str
    roles: list[str]


class Confirmation(Request):
    password: str = Field(max_length=1000)


class PasswordChange(Confirmation):
    new_password: str = Field(max_length=1000)


class TokenOut(BaseModel):
    id: int
    label: str
    created_at: datetime


class TokenList(Paged):
    items: list[TokenOut]


class UserName(Request):
    name: str = Field(max_length=300)


class PasswordLink(BaseModel):
    name: str
    link: str | None = Field(description="Null if it was mailed.")


class PasswordReset(Request):
    link: str = Field(max_length=500, description="The whole link, or its last part.")
    new_password: str = Field(max_length=1000)
