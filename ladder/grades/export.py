"""The grades file, in the shape that the roster's platform imports."""

from collections.abc import Iterator, Sequence

from ladder.contests.models import Contest
from ladder.contests.spreadsheets import write_csv
from ladder.grades.grades import Grade
from ladder.grades.models import Baseline
from ladder.rosters.reading import BRIGHTSPACE, CANVAS, MOODLE

Row = Sequence[object]


def grades_file(
    contest: Contest, baselines: list[Baseline], grades: list[Grade], plain: bool
) -> bytes:
    """A platform's file lists only those on the roster, since it would not know the others."""
    shapes = {CANVAS: _canvas, MOODLE: _moodle, BRIGHTSPACE: _brightspace}
    if plain or contest.platform not in shapes:
        return write_csv(_plain(baselines, grades))
    listed = [grade for grade in grades if grade.entrant.on_roster]
    possible = sum(baseline.points for baseline in baselines)
    # Their own exports show which of them expect a byte-order mark.
    encoding = "utf-8-sig" if contest.platform == MOODLE else "utf-8"
    return write_csv(shapes[contest.platform](contest.name, possible, listed), encoding)


def _number(points: float | None) -> str:
    return "" if points is None else f"{points:.10g}"


def _canvas(title: str, possible: float, grades: list[Grade]) -> Iterator[Row]:
    yield "Student", "ID", "SIS User ID", "SIS Login ID", "Section", title
    yield "    Points Possible", "", "", "", "", _number(possible)
    for grade in grades:
        who, known = grade.entrant, grade.entrant.details.get
        ids = known("canvas_id"), who.student_id, known("username")
        yield known("canvas_name") or who.full_name, *ids, known("section"), _number(grade.points)


def _moodle(title: str, possible: float, grades: list[Grade]) -> Iterator[Row]:
    yield "First name", "Last name", "ID number", "Email address", title
    for grade in grades:
        who, known = grade.entrant, grade.entrant.details.get
        yield (
            known("first_name"),
            known("last_name"),
            who.student_id,
            who.email,
            _number(grade.points),
        )


def _brightspace(title: str, possible: float, grades: list[Grade]) -> Iterator[Row]:
    yield "OrgDefinedId", "Username", f"{title} Points Grade", "End-of-Line Indicator"
    for grade in grades:
        ids = grade.entrant.student_id, grade.entrant.details.get("username")
        yield *(f"#{each}" if each else "" for each in ids), _number(grade.points), "#"


def _plain(baselines: list[Baseline], grades: list[Grade]) -> Iterator[Row]:
    each = [f"{b.bot.name} {what}" for b in baselines for what in ("share", "passed", "close")]
    person = ["name", "full_name", "student_id", "email", "team"]
    yield *person, "points", "late", "pending", "note", *each
    for grade in grades:
        who = grade.entrant
        row: list[object] = [who.user and who.user.name, who.full_name, who.student_id, who.email]
        row += [who.team and who.team.account.name, _number(grade.points)]
        row += [bool(grade.entry and grade.entry.late), grade.points is None, who.override_note]
        for result in grade.results:
            found = result.verdict if result.is_final else None
            row += [found.share, found.passed, found.close] if found else ["", "", ""]
        yield row
