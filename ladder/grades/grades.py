"""Each student's grade, and what staff do with the grades."""

from typing import NamedTuple

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from ladder.accounts.models import User
from ladder.bots.models import CHECKING, Bot
from ladder.contests.access import require_staff
from ladder.contests.contests import deadline_of, get_contest, require_not_cancelled
from ladder.contests.entrants import everyone, find
from ladder.contests.entries import newest_uploads, standing_entries
from ladder.contests.models import OPEN, Contest, Entrant
from ladder.contests.organising import own_contest
from ladder.errors import ConflictError
from ladder.grades.baselines import counted_baselines
from ladder.grades.evaluations import evaluations_of, key_of, stalled, verdict_of
from ladder.grades.models import Baseline, Evaluation
from ladder.grades.verdicts import Verdict
from ladder.matches.models import PRIVATE, STAFF_ONLY, Entry, StoredMatch
from ladder.storage.database import now
from referee.errors import InputError
from referee.match import new_seed

_LONGEST_NOTE = 500


class Result(NamedTuple):
    baseline: Baseline
    evaluation: Evaluation | None
    verdict: Verdict | None

    @property
    def is_final(self) -> bool:
        return self.verdict is not None and self.verdict.is_final

    @property
    def passed(self) -> bool:
        return self.verdict is not None and self.verdict.is_final and self.verdict.passed


class Grade(NamedTuple):
    entrant: Entrant
    entry: Bot | None
    results: list[Result]
    is_playing: bool
    points: float | None
    """None while it is pending."""


def _result(baseline: Baseline, evaluation: Evaluation | None) -> Result:
    return Result(baseline, evaluation, verdict_of(evaluation, baseline) if evaluation else None)


def grades_of(session: Session, contest: Contest, people: list[Entrant]) -> list[Grade]:
    baselines, standing = counted_baselines(session, contest), standing_entries(session, contest)
    played = {} if contest.status == OPEN else evaluations_of(session, contest)
    checking, current_time = newest_uploads(session, contest, Bot.status == CHECKING), now(session)
    grades = []
    for entrant in people:
        entry = standing.get(entrant.owner_id or 0)
        key = key_of(entry, is_practice=False) if entry else ""
        results = [_result(baseline, played.get((baseline.id, key))) for baseline in baselines]
        is_playing = bool(entry and not entry.disabled and not all(r.is_final for r in results))
        may_upload = entry is None and current_time < deadline_of(contest, entrant)[0]
        pending = contest.status == OPEN or is_playing or may_upload or entrant.owner_id in checking
        earned = round(sum(result.baseline.points for result in results if result.passed), 6)
        points = entrant.override_points
        if points is None and not pending:
            points = earned
        grades.append(Grade(entrant, entry, results, is_playing, points))
    return grades


def practice_of(session: Session, contest: Contest, entry: Bot) -> list[Result]:
    own = select(Evaluation).filter_by(key=key_of(entry, is_practice=True))
    return [
        _result(baseline, session.scalar(own.filter_by(baseline_id=baseline.id)))
        for baseline in counted_baselines(session, contest)
        if not baseline.hidden
    ]


def is_released_to(session: Session, contest: Contest, entrant: Entrant | None) -> bool:
    """Not to someone who can still upload, who could otherwise try the secret deals at will."""
    if entrant is None or not contest.grades_released:
        return False
    deadline = deadline_of(contest, entrant)[0]
    return deadline == contest.deadline or deadline <= now(session)


def override(
    session: Session, contest_id: int, user: User, name: str, points: float | None, note: str
) -> list[Entrant]:
    """With None for the points, the grade from play stands again."""
    contest = require_staff(session, get_contest(session, contest_id, lock=True), user)
    people, note = find(session, require_not_cancelled(contest), name), " ".join(note.split())
    if points is not None and not 0 <= points <= 10**6:
        raise InputError(f"a grade is 0 to 1,000,000 points, not {points:g}")
    if points is not None and not (0 < len(note) <= _LONGEST_NOTE and note.isprintable()):
        raise InputError(f"an override needs a note of 1 to {_LONGEST_NOTE} characters")
    for entrant in people:
        entrant.override_points = points
        entrant.override_note = None if points is None else f"{note} ({user.name})"
    return people


def release(session: Session, contest_id: int, user: User) -> None:
    """Students get their grades and the matches behind them, so later entries get new deals."""
    contest = own_contest(session, contest_id, user)
    if contest.status == OPEN:
        raise ConflictError("the grades can be released once the deadline has passed")
    grades = grades_of(session, contest, everyone(session, contest))
    if playing := sum(grade.is_playing for grade in grades):
        raise ConflictError(f"the entries of {playing:,} students are still being graded")
    contest.grades_released, contest.grading_seed = True, new_seed()
    ours = select(Entry.match_id).join(Bot).where(Bot.ladder == contest.ladder)
    sealed = update(StoredMatch).where(StoredMatch.visibility == STAFF_ONLY)
    session.execute(sealed.where(StoredMatch.id.in_(ours)).values(visibility=PRIVATE))


def retry(session: Session, contest_id: int, user: User) -> None:
    contest = require_staff(session, get_contest(session, contest_id, lock=True), user)
    for evaluation in stalled(session, contest):
        evaluation.match_id = None
