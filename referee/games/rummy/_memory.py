"""What the expert remembers of a game. Sets of cards are 52-bit masks."""

from dataclasses import dataclass

from referee.games.rummy._cards import DECK
from referee.games.rummy._melds import HAND_SIZE, mask_of

ALL_CARDS = mask_of(DECK)


@dataclass(slots=True)
class Seat:
    """What one seat's moves have shown to everyone."""

    holds: int = 0
    """Cards that it is known to hold."""
    returned: int = 0
    passed: int = 0
    """Exposed cards that it left for the stock."""
    last_refused: int = 0
    """The cards that it returned or passed in its last move."""
    takes: int = 0


class Memory:
    """Follows one game from the arguments of the callbacks."""

    def __init__(self, you: int) -> None:
        self.you = you
        self._turns: list[tuple[int, int, int, int]] = []
        self._deal(max(2, you + 1))

    def _deal(self, seats: int) -> None:
        self.seats = [Seat() for _ in range(seats)]
        self.pile: list[int] = []
        """Bottom first. Empty until the first move has shown the exposed card."""
        self.hidden_stock = len(DECK) - HAND_SIZE * seats - 1
        """How many cards remain of the shuffled stock."""
        self.turned_stock: list[int] = []
        """The stock once the pile has been turned over, top first."""

    def note(self, who: int, exposed: int, choice: int, returned: int) -> None:
        self._turns.append((who, exposed, choice, returned))
        if who < len(self.seats):
            self._follow(who, exposed, choice, returned)
            return
        # Bots are never told the number of seats, and it decides when the stock runs out.
        self._deal(who + 1)
        for turn in self._turns:
            self._follow(*turn)

    def _follow(self, who: int, exposed: int, choice: int, returned: int) -> None:
        seat = self.seats[who]
        self.pile = self.pile or [exposed]
        seat.last_refused = 1 << returned
        if choice:
            seat.passed |= 1 << exposed
            seat.last_refused |= 1 << exposed
            self._draw(seat)
        else:
            seat.holds |= 1 << self.pile.pop()
            seat.takes += returned != exposed
        seat.holds &= ~(1 << returned)
        seat.returned |= 1 << returned
        self.pile.append(returned)

    def _draw(self, seat: Seat) -> None:
        if self.hidden_stock:
            self.hidden_stock -= 1
        else:
            seat.holds |= 1 << self.turned_stock.pop(0)
        if not (self.hidden_stock or self.turned_stock):
            self.turned_stock, self.pile = self.pile, []

    def opponents(self) -> list[Seat]:
        """In the order that they move after us."""
        return self.seats[self.you + 1 :] + self.seats[: self.you]

    def unseen(self, hand: list[int], exposed: int) -> int:
        """The cards that may be in the shuffled stock or in any other hand."""
        placed = mask_of([*hand, exposed, *self.pile, *self.turned_stock])
        for seat in self.opponents():
            placed |= seat.holds
        return ALL_CARDS & ~placed
