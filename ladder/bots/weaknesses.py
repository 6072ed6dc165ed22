"""Where a bot falls behind the others, when they hold the same cards."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from ladder.bots.models import Bot
from ladder.matches.models import StoredMatch, StoredRecord
from ladder.matches.visibility import newest_matches
from referee.match import Match
from referee.records.deals import Sitter, deal_results
from referee.records.record import parse
from referee.records.replay import positions

OPPONENT, SEAT = "Opponent", "Seat"
_MOST_MATCHES, _MOST_MOVES = 60, 150_000
"""The records are read for each request, so it takes only the latest."""


class Place(NamedTuple):
    match_id: int
    deal: int
    rotation: int
    bot: int


@dataclass
class Group:
    """Each game in it has the bot's payoff, and its lead over rivals in the same seat."""

    payoffs: list[float] = field(default_factory=list)
    leads: list[tuple[float, Place]] = field(default_factory=list)

    def add(self, sitter: Sitter, rivals: list[Sitter], place: Place) -> None:
        self.payoffs.append(sitter.payoff)
        theirs = sum(rival.payoff for rival in rivals) / len(rivals)
        self.leads.append((sitter.payoff - theirs, place))

    @property
    def mean_payoff(self) -> float:
        return sum(self.payoffs) / len(self.payoffs)

    @property
    def mean_lead(self) -> float:
        return sum(lead for lead, _ in self.leads) / len(self.leads)

    @property
    def worst(self) -> Place:
        return min(self.leads)[1]


class Weaknesses:
    """Deals with a foul are left out, since their payoffs decide nothing."""

    def __init__(self, session: Session, bot: Bot) -> None:
        self.matches = self.deals = self._moves = 0
        self.groups: dict[str, dict[Bot | str, Group]] = defaultdict(lambda: defaultdict(Group))
        """By heading, and then by opponent or by label."""
        kept = select(StoredRecord.match_id).where(StoredRecord.match_id == StoredMatch.id).exists()
        rated = newest_matches(bot.id).where(StoredMatch.rated, kept).limit(_MOST_MATCHES)
        for stored in session.scalars(rated).all():
            if self._moves < _MOST_MOVES and (record := session.get(StoredRecord, stored.id)):
                self._add(stored, record.content, bot)

    def _add(self, stored: StoredMatch, content: bytes, bot: Bot) -> None:
        record, bots = parse(content)[0], [entry.bot for entry in stored.entries]
        self.matches += 1
        self._moves += sum(len(game.moves) for game in record.results.games)
        has_groups = True
        for result in deal_results(record):
            if result.offenders:
                continue
            self.deals += 1
            for sitter in result.sitters:
                rivals = [each for each in result.rivals(sitter) if bots[each.bot] is not bot]
                if bots[sitter.bot] is not bot or not rivals:
                    continue
                place = Place(stored.id, result.deal, sitter.game.rotation, sitter.bot)
                for opponent in dict.fromkeys(bots[each.bot] for each in rivals):
                    theirs = [each for each in rivals if bots[each.bot] is opponent]
                    self.groups[OPPONENT][opponent].add(sitter, theirs, place)
                # Replaying is the slow part, and most games have no groups of their own.
                labels = _groups_of(record.match, sitter) if has_groups else {}
                has_groups = bool(labels)
                seat = {} if record.match.game.solitaire else {SEAT: f"Seat {sitter.seat}"}
                for heading, label in (seat | labels).items():
                    self.groups[heading][label].add(sitter, rivals, place)

    def tables(self) -> Iterator[tuple[str, list[tuple[Bot | str, Group]]]]:
        """Each heading with its groups, worst first."""
        for heading, groups in self.groups.items():
            yield heading, sorted(groups.items(), key=lambda item: item[1].mean_lead)


def _groups_of(match: Match, sitter: Sitter) -> dict[str, str]:
    *_, (state, _) = positions(match, sitter.game)
    return state.result_groups(sitter.seat)
