"""A contest's comparison as its staff see it."""

from collections import defaultdict
from typing import Any

from sqlalchemy import select

from api.contests.forms import for_staff
from api.context import database, reader
from ladder.bots.models import Bot
from ladder.contests.contests import get_contest
from ladder.contests.entrants import everyone
from ladder.contests.models import OPEN, Contest
from ladder.errors import ConflictError
from ladder.similarity.comparisons import is_current, request_comparison
from ladder.similarity.models import Comparison


def latest_pairs(contest_id: int) -> tuple[Contest, list[dict[str, Any]], bool]:
    """Also says whether a newer comparison is on its way, and asks for one if need be."""
    contest = for_staff(contest_id)
    if contest.status == OPEN and not contest.staff_read_early:
        raise ConflictError("this contest's entrants were told that nobody reads entries so early")
    found = reader().get(Comparison, contest_id)
    if pending := not is_current(reader(), contest, found):
        with database().write() as session:
            request_comparison(session, get_contest(session, contest_id, lock=True))
    return contest, found.pairs if found else [], pending


def authors(contest: Contest) -> dict[int, str]:
    """Who is behind each upload, since students choose their accounts' names."""
    people = defaultdict[int | None, list[str]](list)
    for each in everyone(reader(), contest):
        if each.on_roster or each.team_id:
            has_both = each.student_id and each.student_id != each.label
            people[each.owner_id].append(each.label + (f" ({each.student_id})" if has_both else ""))
    uploads = reader().execute(select(Bot.id, Bot.owner_id).where(Bot.ladder == contest.ladder))
    return {bot_id: ", ".join(people[owner]) for bot_id, owner in uploads if owner in people}
