"""From games and fouls to evidence: how the bots placed on each deal."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeAlias

from referee.match import FOULS_TO_FORFEIT, Foul, Match, PlayedGame, Results

OFFENDER = -1
Pattern: TypeAlias = tuple[int, ...]
"""For each bot, how many did better on the deal, or OFFENDER. Beside an offender the rest are 0."""


class Observation(NamedTuple):
    """One independent piece of evidence: a deal, or all the deals forfeited to one event."""

    pattern: Pattern
    deals: int


def pair_score(pattern: Pattern, bot: int, other: int) -> float | None:
    """What `bot` scores against `other`; None when a third bot's foul left them no result.

    >>> pair_score((0, 1), 0, 1), pair_score((0, 0), 0, 1), pair_score((0, 0, OFFENDER), 0, 1)
    (1.0, 0.5, None)
    """
    mine, theirs = pattern[bot], pattern[other]
    if OFFENDER not in pattern:
        return 0.5 if mine == theirs else float(mine < theirs)
    if OFFENDER not in (mine, theirs):
        return None
    return 0.5 if mine == theirs else float(theirs == OFFENDER)


def points(match: Match, results: Results) -> list[float]:
    """Each bot's pairwise deal scores, added up."""
    totals = [0.0] * match.bot_count
    for (pattern, deals), times in Counter(observe(match, results)).items():
        for bot in range(match.bot_count):
            others = (other for other in range(match.bot_count) if other != bot)
            totals[bot] += times * deals * sum(pair_score(pattern, bot, o) or 0 for o in others)
    return totals


def observe(match: Match, results: Results) -> Iterator[Observation]:
    """The evidence of a whole match. Every deal is in exactly one observation."""
    by_deal = placings(match, results)
    for block in match.blocks():
        forfeits: Counter[Pattern] = Counter()
        for pattern, forfeiters in islice(by_deal, len(block)):
            if forfeiters:
                forfeits[pattern] += 1
            else:
                yield Observation(pattern, 1)
        for pattern, deals in forfeits.items():
            yield Observation(pattern, deals)


def placings(
    match: Match, results: Results, blocks: Sequence[range] | None = None
) -> Iterator[tuple[Pattern, set[int]]]:
    """For each deal of these blocks, or of all: how the bots placed, and which forfeited it."""
    games: dict[int, list[PlayedGame]] = defaultdict(list)
    for game in results.games:
        games[game.deal].append(game)
    fouls: dict[range, list[Foul]] = defaultdict(list)
    for foul in results.fouls:
        fouls[match.block_of(foul.deal)].append(foul)

    for block in blocks or match.blocks():
        for deal in block:
            forfeiters = _forfeiters(match, games[deal], fouls[block])
            offenders = forfeiters | {foul.bot for foul in fouls[block] if foul.deal == deal}
            yield _pattern(match, games[deal], offenders), forfeiters


def _forfeiters(match: Match, games: Sequence[PlayedGame], block_fouls: Sequence[Foul]) -> set[int]:
    """The bots that lose a deal for what they did elsewhere in its block."""
    if not block_fouls:
        return set()
    bots = {foul.bot for foul in block_fouls if foul.stage != "game"}
    unplayed = set(match.rotations()) - {game.rotation for game in games}
    for bot, count in Counter(foul.bot for foul in block_fouls).items():
        if count >= FOULS_TO_FORFEIT and any(bot in match.seating(r) for r in unplayed):
            bots.add(bot)
    return bots


def _pattern(match: Match, games: Sequence[PlayedGame], offenders: set[int]) -> Pattern:
    if offenders:
        return tuple(OFFENDER if bot in offenders else 0 for bot in range(match.bot_count))
    sums = [0] * match.bot_count
    for game in games:
        for bot, payoff in zip(match.seating(game.rotation), game.payoffs, strict=True):
            sums[bot] += payoff
    sums = [round(total, 9) for total in sums]  # Fractions add up differently in another order.
    return tuple(sum(other > mine for other in sums) for mine in sums)
