"""What the schemas of all features share. A route gives only the fields that it declares."""

from typing import Annotated, Any

from flask import request, url_for
from pydantic import BaseModel, ConfigDict, Field

Id = Annotated[int, Field(ge=1, lt=10**15)]
Whole = Annotated[int, Field(ge=-(10**15), lt=10**15)]


class Request(BaseModel):
    # Otherwise a mistyped field would be ignored without a word.
    model_config = ConfigDict(extra="forbid")


class Paging(BaseModel):
    page: int = Field(1, ge=1, le=10**7)
    per_page: int = Field(50, ge=1, le=200)


class Paged(BaseModel):
    page: int
    next: str | None = Field(description="The address of the next page, if there is one.")


def paged(paging: Paging, more: bool) -> dict[str, Any]:
    query: dict[str, Any] = paging.model_dump(exclude_none=True) | {"page": paging.page + 1}
    following = url_for(str(request.endpoint), **(request.view_args or {}), **query)
    return {"page": paging.page, "next": following if more else None}
