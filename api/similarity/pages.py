"""The list of alike pairs, and one pair side by side."""

from collections.abc import Iterator
from typing import Any

from flask import render_template, request

from api.blueprints import page_blueprint
from api.contests.forms import about
from api.context import reader
from api.identity import never_cached
from api.similarity.present import authors, latest_pairs
from ladder.contests.models import Contest
from ladder.errors import NotFoundError
from ladder.similarity.comparisons import texts_of

routes = page_blueprint("similarity")
routes.after_request(never_cached)

_MOST_LINES = 5000


@routes.get("/contests/<int:contest_id>/similar")
def listed(contest_id: int) -> str:
    stored, pairs, pending = latest_pairs(contest_id)
    shown = {"pairs": pairs, "pending": pending, "authors": authors(stored)}
    return render_template("similarity/pairs.html", **about(stored), **shown)


@routes.get("/contests/<int:contest_id>/similar/pair")
def pair(contest_id: int) -> str:
    stored, pairs, _ = latest_pairs(contest_id)
    names = [request.args.get("a"), request.args.get("b")]
    for found in pairs:
        if [side["name"] for side in found["sides"]] == names:
            sides = [(side, list(_files(stored, side))) for side in found["sides"]]
            shown = {"score": found["score"], "sides": sides, "authors": authors(stored)}
            return render_template("similarity/pair.html", **about(stored), **shown)
    raise NotFoundError("that pair is not in the latest comparison")


def _files(stored: Contest, side: dict[str, Any]) -> Iterator[tuple[str, list[tuple[str, bool]]]]:
    """Each file that has a match, and its lines with whether they are part of one."""
    for path, text in texts_of(reader(), stored, side["name"], side["bot"]).items():
        if stretches := side["lines"].get(path):
            marked = {line for first, last in stretches for line in range(first, last + 1)}
            lines = enumerate(text.split("\n")[:_MOST_LINES], 1)
            yield path, [(line, number in marked) for number, line in lines]
