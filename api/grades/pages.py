"""The staff's page of baselines and grades."""

from flask import Response, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from api.blueprints import page_blueprint
from api.contests.forms import about, change, decimal_in_form, for_staff, typed
from api.context import reader
from api.forms import file_in_form, number_in_form
from api.grades import present as show
from api.identity import never_cached
from ladder.accounts.models import User
from ladder.contests.contests import get_contest
from ladder.grades import baselines, grades
from referee.errors import InputError
from referee.folders import house_bots
from referee.games import game_names, get_game

routes = page_blueprint("grades")
routes.after_request(never_cached)
# For the students' part of a contest's page.
for _helper in (show.visible_baselines, show.own_practice, show.own_grade):
    routes.add_app_template_global(_helper)


@routes.get("/contests/<int:contest_id>/grades")
def listed(contest_id: int, error: InputError | None = None) -> str:
    stored = for_staff(contest_id)
    return render_template(
        "grades/grades.html",
        **about(stored),
        grades=show.all_grades(stored),
        house_bots=house_bots(get_game(stored.game)) if stored.game in game_names() else [],
        default_cap=baselines.DEFAULT_CAP,
        error=error,
    )


@routes.get("/contests/<int:contest_id>/grades.csv")
def download(contest_id: int) -> Response:
    return show.grades_download(contest_id, "plain" in request.args)


@routes.get("/contests/<int:contest_id>/baselines/<name>/source")
def source(contest_id: int, name: str) -> Response:
    return show.baseline_source(get_contest(reader(), contest_id), name)


@routes.post("/contests/<int:contest_id>/baselines")
def set_baseline(contest_id: int) -> ResponseReturnValue:
    def store(session: Session, contest_id: int, user: User) -> None:
        terms = baselines.BaselineTerms(
            bot=file_in_form() if request.files.get("file") or not typed("bot") else typed("bot"),
            share=decimal_in_form("percent", "the share") / 100,
            points=decimal_in_form("points", "the points"),
            hidden="hidden" in request.form,
            cap=number_in_form("cap") if typed("cap") else None,
        )
        baselines.set_baseline(session, contest_id, user, terms)

    return change(listed, store, contest_id)


@routes.post("/contests/<int:contest_id>/baselines/remove")
def remove_baseline(contest_id: int) -> ResponseReturnValue:
    return change(listed, baselines.remove_baseline, contest_id, typed("name"))


@routes.post("/contests/<int:contest_id>/grades/override")
def override(contest_id: int) -> ResponseReturnValue:
    points = decimal_in_form("points", "the points") if typed("points") else None
    return change(listed, grades.override, contest_id, typed("name"), points, typed("note"))


@routes.post("/contests/<int:contest_id>/grades/release")
def release(contest_id: int) -> ResponseReturnValue:
    return change(listed, grades.release, contest_id)


@routes.post("/contests/<int:contest_id>/grades/retry")
def retry(contest_id: int) -> ResponseReturnValue:
    return change(listed, grades.retry, contest_id)
