"""Baselines and grades as the visitor may see them."""

from flask import Response

from api.contests.forms import for_staff
from api.context import reader
from api.downloads import download
from api.grades.schemas import BaselineOut, GradeList, GradeOut, ResultOut
from api.identity import never_cached, signed_in, visitor_id
from ladder.bots.models import Bot
from ladder.contests.access import entrant_of, is_staff
from ladder.contests.entrants import everyone
from ladder.contests.entries import standing_entries
from ladder.contests.models import Contest
from ladder.errors import ForbiddenError
from ladder.grades import baselines, grades
from ladder.grades.evaluations import stalled
from ladder.grades.export import grades_file
from ladder.grades.models import Baseline


def _is_staff(contest: Contest) -> bool:
    return is_staff(reader(), contest, visitor_id())


def _is_released(contest: Contest) -> bool:
    return grades.is_released_to(reader(), contest, entrant_of(reader(), contest, visitor_id()))


def present_baseline(baseline: Baseline, for_staff: bool) -> BaselineOut:
    return BaselineOut(
        **{name: getattr(baseline, name) for name in ("share", "points", "hidden", "cap")},
        name=baseline.bot.name,
        status=baseline.bot.status,
        bot_id=baseline.bot.id if for_staff else None,
        error=baseline.bot.error if for_staff else None,
    )


def visible_baselines(contest: Contest) -> list[BaselineOut]:
    if _is_staff(contest):
        return [present_baseline(each, True) for each in baselines.baselines_of(reader(), contest)]
    counted, is_released = baselines.counted_baselines(reader(), contest), _is_released(contest)
    return [present_baseline(each, False) for each in counted if is_released or not each.hidden]


def baseline_source(contest: Contest, name: str) -> Response:
    signed_in()
    if not (_is_staff(contest) or _is_released(contest)):
        raise ForbiddenError("a baseline's source is for the staff until the grades are released")
    bot = baselines.find_baseline(reader(), contest, name).bot
    return never_cached(download(bot.upload.content, bot.filename, "application/octet-stream"))


def _result(result: grades.Result, entry: Bot | None, for_staff: bool) -> ResultOut:
    verdict, played = result.verdict, result.evaluation
    # An identical file of a classmate's may have played for this one.
    is_own = for_staff or (played and entry and played.bot_id == entry.id)
    return ResultOut(
        **{name: getattr(verdict, name, None) for name in ("share", "low", "high")},
        name=result.baseline.bot.name,
        needed=result.baseline.share,
        deals=verdict.deals if verdict else 0,
        passed=result.passed,
        close=bool(verdict and verdict.is_final and verdict.close),
        pending=entry is not None and not entry.disabled and not result.is_final,
        matches=[each["match"] for each in played.rounds] if played and is_own else [],
    )


def own_practice(contest: Contest) -> list[ResultOut]:
    entrant = entrant_of(reader(), contest, visitor_id())
    entry = standing_entries(reader(), contest).get(entrant.owner_id or 0) if entrant else None
    results = grades.practice_of(reader(), contest, entry) if entry else []
    return [_result(each, entry, False) for each in results if each.evaluation]


def _grade(grade: grades.Grade, for_staff: bool) -> GradeOut:
    who = grade.entrant
    return GradeOut(
        id=who.id,
        name=who.user.name if who.user else None,
        full_name=who.full_name,
        student_id=who.student_id,
        team=who.team.account.name if who.team else None,
        entry=grade.entry.id if grade.entry else None,
        points=grade.points,
        late=grade.entry is not None and grade.entry.late,
        pending=grade.points is None,
        note=who.override_note,
        baselines=[_result(result, grade.entry, for_staff) for result in grade.results],
    )


def all_grades(contest: Contest) -> GradeList:
    """Only for a contest from `for_staff`."""
    found = grades.grades_of(reader(), contest, everyone(reader(), contest))
    return GradeList(
        items=[_grade(grade, True) for grade in found],
        released=contest.grades_released,
        stalled=len(stalled(reader(), contest)),
    )


def own_grade(contest: Contest) -> GradeOut | None:
    entrant = entrant_of(reader(), contest, visitor_id())
    if not (entrant and grades.is_released_to(reader(), contest, entrant)):
        return None
    return _grade(grades.grades_of(reader(), contest, [entrant])[0], False)


def grades_download(contest_id: int, plain: bool) -> Response:
    contest = for_staff(contest_id)
    found = grades.grades_of(reader(), contest, everyone(reader(), contest))
    content = grades_file(contest, baselines.counted_baselines(reader(), contest), found, plain)
    return never_cached(download(content, f"contest-{contest_id}-grades.csv", "text/csv"))
