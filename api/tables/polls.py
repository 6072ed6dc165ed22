"""Answers "has this table changed?" ahead of Flask, since waiting pages ask it all the time."""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from sqlalchemy.exc import SQLAlchemyError

from api.context import API
from ladder.storage.database import Database
from ladder.tables.access import is_unchanged

_POLL = re.compile(rf"GET {API}/tables/([0-9]{{1,15}})\?(?:since=[0-9]+&)?after=([0-9a-f]+)")


class TablePolls:
    """Needs no authentication, because only people who were shown a table know its revision."""

    def __init__(self, site: WSGIApplication, database: Database) -> None:
        self._site, self._database = site, database

    def __call__(self, request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        asked = f"{request['REQUEST_METHOD']} {request['PATH_INFO']}?{request.get('QUERY_STRING')}"
        if (poll := _POLL.fullmatch(asked)) and self._unchanged(int(poll[1]), poll[2]):
            respond("204 No Content", [("Cache-Control", "private, no-store")])
            return []
        return self._site(request, respond)

    def _unchanged(self, table_id: int, revision: str) -> bool:
        try:
            with self._database.engine.connect() as connection:
                return is_unchanged(connection, table_id, revision)
        except SQLAlchemyError:
            return False  # Flask then handles the request, and reports the error.
