"""A user's waiting work, for the route and the pages alike."""

import math

from api.context import reader
from api.jobs.schemas import WaitingList, WaitingOut
from ladder.accounts.models import User
from ladder.jobs.waiting import Waiting, waiting_for

_MOST_LISTED = 100


def present_queue(user: User) -> WaitingList:
    found = waiting_for(reader(), user.id)
    return WaitingList(items=list(map(_present, found[:_MOST_LISTED])), count=len(found))


def waiting_match(user: User | None, match_id: int) -> WaitingOut | None:
    found = waiting_for(reader(), user.id) if user else []
    return next((_present(each) for each in found if each.match_id == match_id), None)


def _present(waiting: Waiting) -> WaitingOut:
    return WaitingOut(
        kind="match" if waiting.match_id else "check",
        id=waiting.match_id or waiting.bot_id or 0,
        duel_id=waiting.duel_id,
        status="running" if waiting.has_begun else "queued",
        may_cancel=waiting.may_cancel,
        progress=round(waiting.progress, 4),
        seconds_left=None if waiting.seconds_left is None else math.ceil(waiting.seconds_left),
    )
