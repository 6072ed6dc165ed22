"""Understands a roster that Canvas, Moodle or Brightspace exported, or a plain list."""

import re
from collections.abc import Iterator

from email_validator import EmailNotValidError, validate_email
from pydantic import BaseModel

from ladder.errors import TooLargeError
from ladder.rosters.sheets import Rows, readings
from referee.errors import InputError

CANVAS, MOODLE, BRIGHTSPACE, PLAIN = "canvas", "moodle", "brightspace", "plain"
MOST_STUDENTS = 5000
_LONGEST_CELL = 200
_ROWS_ABOVE_HEADER = 30

# Each field, and the headings that mean it, in lower case and with only their letters.
_HEADINGS = {
    "student_id": "sisuserid orgdefinedid idnumber studentid studentnumber studentno id",
    "email": "email emailaddress mail studentemail",
    "full_name": "student name fullname studentname",
    "first_name": "firstname givenname forename first",
    "last_name": "lastname surname familyname last",
    "team": "team teamname group groups groupname",
    "username": "username sisloginid login",
    "section": "section",
}
_FIELDS = {heading: field for field, headings in _HEADINGS.items() for heading in headings.split()}
_IDENTIFYING = {"student_id", "email", "full_name", "last_name", "username", "canvas_id"}


class Student(BaseModel):
    full_name: str | None
    email: str | None
    student_id: str | None
    team: str | None
    details: dict[str, str]


class Roster(BaseModel):
    platform: str
    columns: dict[str, str]
    """The heading that each field was read from."""
    students: list[Student]
    notes: list[str]


def identifiers(student_id: str | None, email: str | None, details: dict[str, str]) -> list[str]:
    """What tells one student from another, the surest first. A name does not."""
    known = {"id": student_id, "Canvas id": details.get("canvas_id"), "address": email}
    known["username"] = details.get("username")
    return [f"{kind} {value.casefold()}" for kind, value in known.items() if value]


def read_roster(content: bytes) -> Roster:
    header, rows = _table(content)
    keys = list(map(_key, header))
    platform = _platform(keys)
    places = _places(header, platform)
    roster = Roster(
        platform=platform,
        columns={field: header[place] for field, place in places.items()},
        students=[],
        notes=[],
    )
    if len(rows) > MOST_STUDENTS:
        raise TooLargeError(f"a roster has at most {MOST_STUDENTS:,} students, not {len(rows):,}")
    width, seen = len(header), dict[str, tuple[int, Student]]()
    for number, row in rows:
        if any(row[width:]):
            raise InputError(
                f"row {number} has more cells than the header; put a name with a comma in quotes"
            )
        cells = {field: row[place] for field, place in places.items() if place < len(row)}
        if list(map(_key, row)) == keys or not _is_student(cells, platform):
            first = next(filter(None, row))[:40]
            roster.notes.append(f"Row {number} ({first}) is not a student, and is left out.")
        elif _is_new(number, student := _student(number, cells, platform), seen):
            roster.students.append(student)
        else:
            roster.notes.append(f"Row {number} repeats an earlier row, and is left out.")
    if not roster.students:
        raise InputError("the roster has a header, but no students")
    return roster


def _key(heading: str) -> str:
    return re.sub("[^a-z]", "", heading.lower())


def _table(content: bytes) -> tuple[list[str], Rows]:
    """The header is the row that has the most headings that we know."""
    found = readings(content)
    best = {name: max(_headers(rows), default=(0, 0)) for name, rows in found.items()}
    name = max(best, key=lambda name: best[name][0], default="")
    if not name or not best[name][0]:
        return _bare_addresses(found)
    rivals = [other for other in best if best[other][0] == best[name][0]]
    if len(rivals) > 1 and content.startswith(b"PK\x03\x04"):
        raise InputError(f"the sheets {' and '.join(rivals)} both look like rosters; keep just one")
    place = -best[name][1]
    return found[name][place][1], found[name][place + 1 :]


def _headers(rows: Rows) -> Iterator[tuple[int, int]]:
    for place, (_, row) in enumerate(rows[:_ROWS_ABOVE_HEADER]):
        known = [_FIELDS[key] for cell in row if (key := _key(cell)) in _FIELDS and "@" not in cell]
        if _IDENTIFYING.intersection(known):
            yield len(known), -place


def _bare_addresses(found: dict[str, Rows]) -> tuple[list[str], Rows]:
    """Only a list of addresses is clear without a header."""
    rows = next(iter(found.values()), [])
    if not rows:
        raise InputError("the roster is empty")
    if all("@" in row[0] and " " not in row[0] and not any(row[1:]) for _, row in rows):
        return ["Email"], rows
    raise InputError(
        "the roster has no header row that names its columns; add one, such as: "
        "Name, Email, Student ID, Team"
    )


def _platform(keys: list[str]) -> str:
    if {"student", "id"} <= set(keys) and {"sisuserid", "sisloginid", "section"} & set(keys):
        return CANVAS
    if {"orgdefinedid", "endoflineindicator"} & set(keys):
        return BRIGHTSPACE
    is_moodle = {"firstname", "emailaddress"} <= set(keys) and {"idnumber", "groups"} & set(keys)
    return MOODLE if is_moodle else PLAIN


def _places(header: list[str], platform: str) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, heading in enumerate(header):
        key = _key(heading)
        field = "canvas_id" if (platform, key) == (CANVAS, "id") else _FIELDS.get(key)
        # A heading with a number in it, such as "Team (501)", is an assignment's.
        if field is None or re.search(r"\d", heading):
            continue
        if field in places:
            raise InputError(
                f"the columns {header[places[field]]!r} and {heading!r} could both be the "
                f"{field.replace('_', ' ')}; rename or delete one"
            )
        places[field] = place
    return places


def _is_student(cells: dict[str, str], platform: str) -> bool:
    if platform != CANVAS:
        return any(re.search(r"\w", text) for text in cells.values())
    # Canvas adds rows for posting and for the points possible, and a student to try things as.
    is_test = _key(cells.get("full_name", "")) in ("studenttest", "teststudent")
    has_id = any(cells.get(field) for field in ("canvas_id", "student_id", "username"))
    return has_id and not (is_test and not cells.get("student_id"))


def _student(number: int, cells: dict[str, str], platform: str) -> Student:
    for field, text in cells.items():
        if len(text) > _LONGEST_CELL or re.search(r"[\x00-\x08\x0a-\x1f]", text):
            raise InputError(
                f"in row {number}, the {field.replace('_', ' ')} is too long, or holds a line "
                "break or a control character; look for a quotation mark that is never closed"
            )
        text = " ".join(text.split())
        cells[field] = text.removeprefix("#") if platform == BRIGHTSPACE else text
    cells = {field: text for field, text in cells.items() if text}
    if re.fullmatch(r"\d[.,]\d+E\+\d+", student_id := cells.pop("student_id", ""), re.IGNORECASE):
        raise InputError(f"in row {number}, a spreadsheet has rounded the id to {student_id}")
    if re.fullmatch(r"\d+\.0", student_id):
        raise InputError(
            f"in row {number}, the id {student_id} was saved as a number, which drops any leading "
            "zeros; import the file as it was exported"
        )
    if "canvas_id" in cells:  # Always a whole number, so nothing is lost.
        cells["canvas_id"] = cells["canvas_id"].removesuffix(".0")
    login = cells.get("username", "")
    email = cells.pop("email", None) or (login if "@" in login else None)
    parts = [cells[field] for field in ("first_name", "last_name") if field in cells]
    name = cells.pop("full_name", "")
    if platform == CANVAS:
        cells["canvas_name"] = name
        name = " ".join(reversed(name.split(", "))) if name.count(",") == 1 else name
    return Student(
        full_name=(" ".join(parts) if len(parts) == 2 else " ".join([name, *parts]).strip())
        or None,
        email=email and _address(number, email),
        student_id=student_id or None,
        team=cells.pop("team", None),
        details=cells,
    )


def _address(number: int, text: str) -> str:
    """Its case is kept, since Moodle's import of grades matches addresses exactly."""
    try:
        validate_email(text, check_deliverability=False, test_environment=True)
    except EmailNotValidError as error:
        raise InputError(f"in row {number}, {text!r} is not an address: {error}") from None
    return text


def _is_new(number: int, student: Student, seen: dict[str, tuple[int, Student]]) -> bool:
    if not (keys := identifiers(student.student_id, student.email, student.details)):
        raise InputError(
            f"row {number} ({student.full_name or 'no name'}) has no id, address or username, "
            "and a name alone cannot tell two students apart"
        )
    for key in keys:
        earlier, other = seen.setdefault(key, (number, student))
        if other != student:
            raise InputError(f"rows {earlier} and {number} differ, but both have the {key}")
    return earlier == number
