"""The JSON route of copied code."""

from api.blueprints import TOKEN, json_blueprint
from api.similarity.present import latest_pairs
from api.similarity.schemas import PairList, PairOut

routes = json_blueprint("similarity", tag="Courses")


@routes.get("/contests/<int:contest_id>/similar")
@routes.output(PairList)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def list_similar(contest_id: int) -> PairList:
    """The pairs of entries that are most alike, for the staff. They are leads, and no proof"""
    _, pairs, pending = latest_pairs(contest_id)
    items = [PairOut(names=[s["name"] for s in p["sides"]], score=p["score"]) for p in pairs]
    return PairList(items=items, pending=pending)
