"""The page of one's own waiting work."""

from flask import render_template

from api.blueprints import page_blueprint
from api.identity import signed_in
from api.jobs.present import present_queue
from referee.wording import rough_duration

routes = page_blueprint("jobs")
routes.add_app_template_filter(rough_duration)


@routes.get("/queue")
def own() -> str:
    return render_template("jobs/queue.html", queue=present_queue(signed_in()))
