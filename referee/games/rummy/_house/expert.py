"""Plays for the winning hands whose cards are still live, and reads the other seats' moves."""

from referee.games.rummy._distance import WINS_WITH, distance, wins_within, without
from referee.games.rummy._melds import WINNING_MASKS, mask_of
from referee.games.rummy._memory import Memory
from referee.games.rummy._outlook import Outlook, chances, rough_worth
from referee.games.rummy._reading import PAIRS, Reading
from referee.games.rummy._rules import EXPOSED, STOCK

WINNING_COST = 0.99
"""The part of a hand's worth that is lost by offering the next seat its winning card."""
HELPING_COST = 0.25
"""The same, for bringing a lone opponent a card nearer."""
TELLING_COST = 0.001
"""The same, for each meld that a discard newly shows us not to be collecting."""
DRAW_WORTH = 1.1
"""A hand's worth with an unknown card to come, against its worth without."""
KNOWN_DRAW_WORTH = 1.05
"""A lead that the exposed card needs over a known one, so that the stock keeps moving."""
SHORTLIST = 3
"""How many discards get the look-ahead."""


class Position:
    """One move of ours, from the exposed card to the one returned."""

    def __init__(self, memory: Memory, round: int, hand: list[int], exposed: int) -> None:
        self._memory, self._hand, self._exposed = memory, hand, exposed
        self._unseen = memory.unseen(hand, exposed)
        self._readings = [Reading(seat, self._unseen, round) for seat in memory.opponents()]
        self._safeties: dict[int, float] = {}

    def choose(self) -> int:
        hand, exposed, stock = self._hand, self._exposed, self._memory.turned_stock
        if winning_discard([*hand, exposed]) is not None:
            return EXPOSED
        if stock:
            return self._choose_knowing(stock)
        outlook = self._outlook([*hand, exposed], EXPOSED)
        within = wins_within([*hand, exposed], outlook.live_wins)
        kept = without(within, exposed)
        if not kept[distance(kept) + 1] & WINS_WITH[exposed]:
            return STOCK
        improved = without(within, self.best_discard(exposed, EXPOSED)[1])
        return EXPOSED if outlook.worth(improved) > DRAW_WORTH * outlook.worth(kept) else STOCK

    def _choose_knowing(self, stock: list[int]) -> int:
        """Both cards are known, and so is the one that each choice leaves to the next seat."""
        if winning_discard([*self._hand, stock[0]]) is not None:
            return STOCK
        taking = self.best_discard(self._exposed, EXPOSED)[0] * self._safety(stock[0])
        drawing = self.best_discard(stock[0], STOCK)[0]
        if len(stock) > 1:
            drawing *= self._safety(stock[1])
        return EXPOSED if taking > KNOWN_DRAW_WORTH * drawing else STOCK

    def best_discard(self, new: int, choice: int) -> tuple[float, int]:
        """The worth of the move, and the card to return."""
        cards = [*self._hand, new]
        outlook = self._outlook(cards, choice)
        within = wins_within(cards, outlook.live_wins)
        options = []
        for card in self._hand if choice == EXPOSED else cards:
            kept = without(within, card)
            lacking = distance(kept)
            rough = rough_worth(lacking, kept[lacking].bit_count(), kept[lacking + 1].bit_count())
            factor = self._safety(card) * (1 - TELLING_COST * self._tells(card))
            options.append((rough * factor, card, factor, kept))
        options.sort(reverse=True)
        return max(
            (outlook.worth(kept) * factor, card) for _, card, factor, kept in options[:SHORTLIST]
        )

    def _outlook(self, cards: list[int], choice: int) -> Outlook:
        chance = chances(self._memory, self._readings, self._unseen, self._exposed, choice)
        return Outlook(chance, cards)

    def _safety(self, card: int) -> float:
        """What is left of our chances once the next seat is offered the card."""
        if card not in self._safeties:
            helps, wins = self._readings[0].need(card)
            helped = HELPING_COST * helps / len(self._readings)
            self._safeties[card] = (1 - WINNING_COST * wins) * (1 - helped)
        return self._safeties[card]

    def _tells(self, card: int) -> int:
        """How many of the card's melds nobody has yet seen us refuse."""
        us = self._memory.seats[self._memory.you]
        refused = us.returned | us.passed
        return sum(not refused & (1 << card | 1 << a | 1 << b) for a, b in PAIRS[card])


def winning_discard(cards: list[int]) -> int | None:
    held = mask_of(cards)
    return next((card for card in cards if held ^ 1 << card in WINNING_MASKS), None)


memory: Memory
position: Position | None
chosen: int


def newgame(you: int, hand: list[int]) -> None:
    global memory, position
    memory, position = Memory(you), None


def phase0(you: int, round: int, hand: list[int], exposed: int) -> int:
    global position, chosen
    position = Position(memory, round, hand, exposed)
    chosen = position.choose()
    return chosen


def phase1(you: int, round: int, hand: list[int]) -> int:
    if (card := winning_discard(hand)) is not None:
        return card
    *held, new = hand
    if position:
        return position.best_discard(new, chosen)[1]
    # It has taken over a seat at a table, whose last player drew this card.
    exposed = memory.pile[-1] if memory.pile else new
    choice = EXPOSED if memory.pile[-1:] == [new] else STOCK
    return Position(memory, round, held, exposed).best_discard(new, choice)[1]


def phase2(
    you: int, round: int, hand: list[int], who: int, exposed: int, choice: int, returned: int
) -> None:
    memory.note(who, exposed, choice, returned)
