"""The JSON routes of baselines and grades."""

from collections.abc import Callable

from apiflask import FileSchema
from flask import Response

from api.blueprints import MAYBE_TOKEN, TOKEN, json_blueprint
from api.contests.forms import for_staff
from api.contests.schemas import Named
from api.context import database, reader
from api.forms import file_in_form
from api.grades import present as show
from api.grades.schemas import (
    BaselineList,
    BaselineOut,
    FileShape,
    GradeList,
    GradeOut,
    NamedBaseline,
    Override,
    Practice,
    UploadedBaseline,
)
from api.identity import signed_in
from ladder.contests.contests import get_contest
from ladder.errors import ConflictError
from ladder.grades import baselines, grades
from ladder.grades.baselines import BaselineTerms

routes = json_blueprint("grades", tag="Courses")


@routes.get("/contests/<int:contest_id>/baselines")
@routes.output(BaselineList)
@routes.doc(security=MAYBE_TOKEN)
def list_baselines(contest_id: int) -> BaselineList:
    """The baselines. Hidden ones are for the staff until the grades are released"""
    return BaselineList(items=show.visible_baselines(get_contest(reader(), contest_id)))


@routes.post("/contests/<int:contest_id>/baselines")
@routes.input(NamedBaseline, arg_name="body")
@routes.output(BaselineOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def set_baseline(contest_id: int, body: NamedBaseline) -> BaselineOut:
    """Make a house bot a baseline, or change a baseline's terms, as the organiser"""
    return _set(contest_id, BaselineTerms(**body.model_dump()))


@routes.post("/contests/<int:contest_id>/baselines/upload")
@routes.input(UploadedBaseline, location="files", arg_name="form")
@routes.output(BaselineOut, 202)
@routes.doc(security=TOKEN, responses=[401, 403, 409, 413])
def upload_baseline(contest_id: int, form: UploadedBaseline) -> BaselineOut:
    """Make one's own bot a baseline, as the organiser"""
    file = file_in_form()
    return _set(contest_id, BaselineTerms(file, form.share, form.points, form.hidden, form.cap))


def _set(contest_id: int, terms: BaselineTerms) -> BaselineOut:
    with database().write() as session:
        baseline = baselines.set_baseline(session, contest_id, signed_in(), terms)
        return show.present_baseline(baseline, for_staff=True)


@routes.post("/contests/<int:contest_id>/baselines/remove")
@routes.input(Named, arg_name="body")
@routes.output(BaselineList)
@routes.doc(security=TOKEN, responses=[401, 403])
def remove_baseline(contest_id: int, body: Named) -> BaselineList:
    """Remove a baseline, as the organiser"""
    _change(baselines.remove_baseline, contest_id, body.name)
    return BaselineList(items=show.visible_baselines(for_staff(contest_id)))


@routes.get("/contests/<int:contest_id>/baselines/<name>/source")
@routes.output(FileSchema(), content_type="application/octet-stream")
@routes.doc(security=TOKEN, responses=[401, 403])
def get_baseline_source(contest_id: int, name: str) -> Response:
    """A baseline's upload: for the staff, and for entrants once the grades are released"""
    return show.baseline_source(get_contest(reader(), contest_id), name)


@routes.get("/contests/<int:contest_id>/progress")
@routes.output(Practice)
@routes.doc(security=TOKEN, responses=[401])
def get_progress(contest_id: int) -> Practice:
    """How one's entry does against the open baselines, on practice deals"""
    signed_in()
    return Practice(items=show.own_practice(get_contest(reader(), contest_id)))


@routes.get("/contests/<int:contest_id>/grade")
@routes.output(GradeOut)
@routes.doc(security=TOKEN, responses=[401, 409])
def get_own_grade(contest_id: int) -> GradeOut:
    """One's own grade"""
    signed_in()
    if (grade := show.own_grade(get_contest(reader(), contest_id))) is None:
        raise ConflictError(
            "an entrant sees their grade once it is released and their own deadline has passed"
        )
    return grade


@routes.get("/contests/<int:contest_id>/grades")
@routes.output(GradeList)
@routes.doc(security=TOKEN, responses=[401, 403])
def list_grades(contest_id: int) -> GradeList:
    """Everyone's grade, for the staff"""
    return show.all_grades(for_staff(contest_id))


@routes.get("/contests/<int:contest_id>/grades.csv")
@routes.input(FileShape, location="query", arg_name="shape")
@routes.output(FileSchema(), content_type="text/csv")
@routes.doc(security=TOKEN, responses=[401, 403])
def get_grades_file(contest_id: int, shape: FileShape) -> Response:
    """The grades, in the shape that the roster's platform imports"""
    return show.grades_download(contest_id, shape.plain)


@routes.post("/contests/<int:contest_id>/grades/override")
@routes.input(Override, arg_name="body")
@routes.output(GradeList)
@routes.doc(security=TOKEN, responses=[401, 403])
def override_grade(contest_id: int, body: Override) -> GradeList:
    """Set a student's or a team's points, with a note, as staff"""
    _change(grades.override, contest_id, body.name, body.points, body.note)
    return show.all_grades(for_staff(contest_id))


@routes.post("/contests/<int:contest_id>/grades/release")
@routes.output(GradeList)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def release_grades(contest_id: int) -> GradeList:
    """Show students their grades and the hidden baselines, as the organiser"""
    _change(grades.release, contest_id)
    return show.all_grades(for_staff(contest_id))


@routes.post("/contests/<int:contest_id>/grades/retry")
@routes.output(GradeList)
@routes.doc(security=TOKEN, responses=[401, 403])
def retry_grading(contest_id: int) -> GradeList:
    """Play again the grading matches that the server gave up on, as staff"""
    _change(grades.retry, contest_id)
    return show.all_grades(for_staff(contest_id))


def _change(act: Callable[..., object], contest_id: int, *details: object) -> None:
    with database().write() as session:
        act(session, contest_id, signed_in(), *details)
    reader().rollback()  # The reader's transaction began before the change.
