"""Each bot's share of a match's points, with its interval, and its mean payoff."""

import math
from collections import Counter
from typing import NamedTuple

from referee.match import Match, Results
from referee.scoring import Observation, observe, pair_score

_Z95 = 1.959964


class Share(NamedTuple):
    share: float
    """Of the points that the bot could have scored. Bots of equal strength get a half."""
    low: float
    high: float


def shares(match: Match, results: Results) -> list[Share]:
    """Empty if a bot played alone."""
    seen = Counter(observe(match, results))
    return [_share(seen, bot) for bot in range(match.bot_count) if match.bot_count > 1]


def _share(seen: Counter[Observation], bot: int) -> Share:
    """The interval takes a deal, or a whole forfeit, as the unit.

    As in Agresti and Coull's interval for a proportion, about two wins and two losses are added
    first, so that a short rout does not claim certainty.

    >>> [round(value, 2) for value in _share(Counter({Observation((0, 1), 1): 10}), 0)]
    [1.0, 0.68, 1.0]
    """
    rows = []
    for (pattern, deals), times in seen.items():
        scores = [pair_score(pattern, bot, o) or 0 for o in range(len(pattern)) if o != bot]
        rows.append((sum(scores) / len(scores), deals, float(times)))
    share = _mean(rows)
    rows += [(0, 1, _Z95**2 / 2), (1, 1, _Z95**2 / 2)]
    centre, total = _mean(rows), sum(deals * times for _, deals, times in rows)
    scatter = sum(times * (deals * (score - centre)) ** 2 for score, deals, times in rows)
    margin = _Z95 * math.sqrt(scatter) / total
    return Share(
        share, max(0.0, min(share, centre - margin)), min(1.0, max(share, centre + margin))
    )


def _mean(rows: list[tuple[float, int, float]]) -> float:
    return sum(score * deals * times for score, deals, times in rows) / sum(
        deals * times for _, deals, times in rows
    )


def mean_payoffs(match: Match, results: Results) -> list[float | None]:
    """For a game. One that a foul ended has no true payoff, and is left out."""
    fouled = {(foul.deal, foul.rotation) for foul in results.fouls if foul.stage == "game"}
    totals, counts = [0.0] * match.bot_count, [0] * match.bot_count
    for game in results.games:
        if (game.deal, game.rotation) not in fouled:
            for bot, payoff in zip(match.seating(game.rotation), game.payoffs, strict=True):
                totals[bot] += payoff
                counts[bot] += 1
    return [total / count if count else None for total, count in zip(totals, counts, strict=True)]
