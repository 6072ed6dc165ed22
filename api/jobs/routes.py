"""The JSON route of the queue."""

from api.blueprints import TOKEN, json_blueprint
from api.identity import signed_in
from api.jobs.present import present_queue
from api.jobs.schemas import WaitingList

routes = json_blueprint("jobs", tag="Queue")


@routes.get("/queue")
@routes.output(WaitingList)
@routes.doc(security=TOKEN, responses=[401])
def own_queue() -> WaitingList:
    """One's own unfinished checks and matches, the soonest done first"""
    return present_queue(signed_in())
