"""How each bot did on each deal, against what the others did with the same cards."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from referee.match import Match, PlayedGame
from referee.records.record import Record
from referee.scoring import OFFENDER, Pattern, placings


class Sitter(NamedTuple):
    """A bot in one seat of one game."""

    bot: int
    seat: int
    game: PlayedGame

    @property
    def payoff(self) -> float:
        return self.game.payoffs[self.seat]


class DealResult(NamedTuple):
    deal: int
    pattern: Pattern
    sitters: list[Sitter]
    foul_rotation: int

    @property
    def offenders(self) -> list[int]:
        return [bot for bot, place in enumerate(self.pattern) if place == OFFENDER]

    @property
    def winners(self) -> list[int]:
        return [bot for bot, place in enumerate(self.pattern) if place == 0]

    def total(self, bot: int) -> float:
        """Its payoffs over all the rotations."""
        return round(sum(sitter.payoff for sitter in self.sitters if sitter.bot == bot), 9)

    def lead(self, bot: int) -> float:
        """Over the best of the other bots."""
        others = (self.total(other) for other in range(len(self.pattern)) if other != bot)
        return round(self.total(bot) - max(others, default=0), 9)

    def rivals(self, sitter: Sitter) -> list[Sitter]:
        """The other bots, when they held the same cards."""
        return [
            each for each in self.sitters if each.seat == sitter.seat and each.bot != sitter.bot
        ]

    def worst_rotation(self, bot: int) -> int:
        def lead(sitter: Sitter) -> tuple[float, float]:
            theirs = fmean([each.payoff for each in self.rivals(sitter)] or [0])
            return sitter.payoff - theirs, sitter.payoff  # Between two, both leads are the same.

        own = [sitter for sitter in self.sitters if sitter.bot == bot]
        return self.foul_rotation if self.offenders else min(own, key=lead).game.rotation


def deal_results(record: Record, blocks: Sequence[range] | None = None) -> list[DealResult]:
    """Of these blocks, or of all. The record needs only their games' payoffs."""
    match, blocks = record.match, blocks or record.match.blocks()
    sitters = defaultdict(list)
    for sitter in _sitters(match, record.results.games):
        sitters[sitter.game.deal].append(sitter)
    fouled = {foul.deal: foul.rotation for foul in reversed(record.results.fouls)}
    deals = (deal for block in blocks for deal in block)
    return [
        DealResult(deal, pattern, sitters[deal], fouled.get(deal, 0))
        for deal, (pattern, _) in zip(deals, placings(match, record.results, blocks), strict=True)
    ]


def _sitters(match: Match, games: Sequence[PlayedGame]) -> Iterator[Sitter]:
    seatings = [match.seating(rotation) for rotation in match.rotations()]
    for game in games:
        for seat, bot in enumerate(seatings[game.rotation]):
            yield Sitter(bot, seat, game)


def worst_first(results: Sequence[DealResult], bot: int) -> list[DealResult]:
    """Its own fouls come first, and the deals that another's foul gave it come last."""

    def order(result: DealResult) -> tuple[int, float]:
        if result.offenders:
            return (0 if bot in result.offenders else 2), 0
        return 1, result.lead(bot)

    return sorted(results, key=order)


def lost_deals(results: Sequence[DealResult], bot: int) -> list[tuple[int, int]]:
    """Each deal that the bot lost, with the rotation where it fell furthest behind."""
    lost = (result for result in worst_first(results, bot) if bot not in result.winners)
    return [(result.deal, result.worst_rotation(bot)) for result in lost]
