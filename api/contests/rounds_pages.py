"""A finished final's ranking, as it stood after each round."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flask import render_template

from api.blueprints import page_blueprint
from api.contests.forms import about
from api.context import reader
from api.forms import number_in_address
from api.ratings.scale import Scale
from ladder.contests import downloads
from ladder.contests.contests import get_contest
from ladder.contests.scoreboard import Placed
from ladder.errors import NotFoundError

routes = page_blueprint("rounds")

_LEADERS = 10
_ROWS_BELOW = 2
"""All the places behind the leaders share the height of this many rows."""


class Standing(NamedTuple):
    entrant: str
    elo: float
    low: float
    high: float
    deals: int
    places: list[int]
    """After each round up to this one."""
    colour: int
    """It is the same in every round, and no two of the last round's leaders share one."""


@routes.get("/contests/<int:contest_id>/rounds")
def ranking(contest_id: int) -> str:
    stored = get_contest(reader(), contest_id)
    results = downloads.results(stored)
    if not stored.history:
        raise NotFoundError(f"the final of contest {stored.id} was a round robin, with no rounds")
    rounds, leaders = list(_rankings(results, stored.history)), min(_LEADERS, len(results))

    def height(place: int) -> float:
        """From the top of the list of leaders, in rows."""
        if place <= leaders:
            return place - 0.5
        behind = math.log(place / leaders) / math.log(len(results) / leaders)
        return round(leaders + behind * (_ROWS_BELOW - 0.5), 2)

    return render_template(
        "contests/rounds.html",
        **about(stored),
        rounds=rounds,
        shown=min(number_in_address("round", len(rounds), least=1), len(rounds)),
        leaders=leaders,
        height=height,
        # The axes are the same in every round, so that the intervals are seen to narrow.
        scale=Scale.covering([row for rows in rounds for row in rows[:leaders]]),
        field_scale=Scale.covering([row for rows in rounds for row in rows]),
    )


def _rankings(
    results: Sequence[Placed], history: Sequence[Sequence[Sequence[float]]]
) -> Iterator[list[Standing]]:
    last = {row.entrant: place for place, row in enumerate(results)}
    places: dict[str, list[int]] = {name: [] for name in last}
    for figures in history:
        of = dict(zip(sorted(last), figures, strict=True))
        rows = []
        for place, name in enumerate(sorted(of, key=lambda name: (-of[name][0], name)), 1):
            elo, low, high, deals = of[name]
            places[name] = [*places[name], place]
            rows.append(
                Standing(name, elo, low, high, int(deals), places[name], last[name] % _LEADERS)
            )
        yield rows
