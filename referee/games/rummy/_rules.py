"""The rules of seven-card rummy."""

from random import Random
from typing import Any, Self

from referee.chance import shuffled
from referee.errors import IllegalMoveError
from referee.game import Call, Callback, Game, Move, Options, State, Zone, house_rule
from referee.games._dealing import for_last_view
from referee.games.rummy._cards import DECK, card_name, names
from referee.games.rummy._house import greedy
from referee.games.rummy._melds import HAND_SIZE, mask_of, winning_masks
from referee.games.rummy._sampling import Sampler
from referee.games.rummy._view import EXPOSED, LAST_ROUND, STOCK, Turn, View
from referee.narration import phrase

__all__ = ["EXPOSED", "GAME", "STOCK", "RummyState"]

_ACE_HIGH = house_rule("ace_high", True, "An ace may follow the king in a run")
_WRAP = house_rule("wrap", False, "A run may turn the corner, as in king, ace, two")
_LAST_ROUND = house_rule("last_round", LAST_ROUND, "The last round", range(1, 301))
_sampler = for_last_view(Sampler)


class RummyState(State):
    """The top of the stock and of the pile is the end of its list."""

    def __init__(self, seed: str, seats: int, options: Options) -> None:
        self.stock = shuffled(DECK, seed, "deck")
        self.hands = [[self.stock.pop() for _ in range(HAND_SIZE)] for _ in range(seats)]
        self.pile = [self.stock.pop()]
        self.seat, self.asked, self.rounds = 0, "phase0", 1
        self.winner: int | None = None
        # Plain tuples in the order of Turn, which is slow to make and seldom needed.
        self._turns: list[tuple[int, int, int, int, int]] = []
        self._history: tuple[Turn, ...] = ()
        """As many of `_turns` as a view has needed so far."""
        self._exposed = self._choice = 0
        self._aces = bool(_ACE_HIGH.chosen(options)), bool(_WRAP.chosen(options))
        self._last_round = _LAST_ROUND.chosen(options)

    @classmethod
    def sample(cls, view: View, rng: Random) -> Self:
        state = cls.__new__(cls)
        state.hands, state.stock = _sampler(view).sample(rng)
        state.pile, state.winner = list(view.pile), view.winner
        state.seat, state.asked, state.rounds = view.turn, view.asked, view.round
        state._turns, state._history = list(view.history), view.history
        state._exposed, state._choice = view.exposed, view.choice or 0
        state._aces, state._last_round = (view.ace_high, view.wrap), view.last_round
        return state

    def copy(self) -> Self:
        twin = self._shallow_copy()
        twin.hands = [hand[:] for hand in self.hands]
        twin.stock, twin.pile, twin._turns = self.stock[:], self.pile[:], self._turns[:]
        return twin

    def quick_move(self, rng: Random) -> Move:
        return (greedy.phase0 if self.asked == "phase0" else greedy.phase1)(*self.arguments())

    def view(self, seat: int) -> View:
        self._history += tuple(map(Turn._make, self._turns[len(self._history) :]))
        half_made = self.asked == "phase1"
        return View(
            you=seat,
            round=self.rounds,
            hand=tuple(self.hands[seat]),
            pile=tuple(self.pile),
            stock_size=len(self.stock),
            players=len(self.hands),
            asked=self.asked,
            turn=self.seat,
            exposed=self._exposed if half_made else self.pile[-1],
            choice=self._choice if half_made else None,
            winner=self.winner,
            history=self._history,
            ace_high=self._aces[0],
            wrap=self._aces[1],
            last_round=self._last_round,
        )

    def arguments(self) -> tuple[Any, ...]:
        if self.asked == "phase0":
            return (self.seat, self.rounds, self.hands[self.seat][:], self.pile[-1])
        return (self.seat, self.rounds, self.hands[self.seat][:])

    def observations(self, seat: int, since: int) -> list[Call]:
        # A seat hears these before its next move, so its hand is still the one that they left.
        hand = self.hands[seat]
        return [
            ("phase2", (seat, round, hand[:HAND_SIZE], who, exposed, choice, returned))
            for round, who, exposed, choice, returned in self._turns[since:]
        ]

    def apply(self, move: Move) -> Move:
        if self.asked == "phase0":
            return self._take(move)
        if self.asked == "phase1":
            return self._give_back(move)
        raise IllegalMoveError("the game is over")

    def _take(self, choice: Move) -> int:
        if not isinstance(choice, int) or choice not in (EXPOSED, STOCK):
            raise IllegalMoveError("the choice is 1 for the stock or 0 for the exposed card")
        self._exposed, self._choice = self.pile[-1], int(choice)
        self.hands[self.seat].append((self.stock if choice else self.pile).pop())
        if not self.stock:
            self.stock, self.pile = self.pile[::-1], []
        self.asked = "phase1"
        return self._choice

    def _give_back(self, card: Move) -> int:
        seat = self.seat
        hand = self.hands[seat]
        if type(card) is not int or card not in hand:
            if type(card) is int and card in DECK:
                raise IllegalMoveError(
                    phrase("{} is not in the hand {}", names([card]), names(hand))
                )
            raise IllegalMoveError(f"that is not a card; return one of the numbers {hand}")
        hand.remove(card)
        self.pile.append(card)
        self._turns.append((self.rounds, seat, self._exposed, self._choice, card))
        if mask_of(hand) in winning_masks(*self._aces):
            self.winner, self.asked = seat, None
        elif seat + 1 < len(self.hands):
            self.seat, self.asked = seat + 1, "phase0"
        elif self.rounds < self._last_round:
            self.seat, self.asked, self.rounds = 0, "phase0", self.rounds + 1
        else:
            self.asked = None
        return card

    def payoffs(self) -> list[int]:
        seats = len(self.hands)
        if self.winner is None:
            return [0] * seats
        return [seats - 1 if seat == self.winner else -1 for seat in range(seats)]

    def zones(self) -> list[Zone]:
        return [
            *(Zone(f"seat {seat}", hand, (seat,)) for seat, hand in enumerate(self.hands)),
            Zone("face-up pile", self.pile, range(len(self.hands))),
            Zone("stock", self.stock, ()),
        ]

    def describe(self, move: Move) -> str:
        assert isinstance(move, int)
        if self.asked == "phase1":
            kept = self._kept(move)
            if mask_of(kept) in winning_masks(*self._aces):
                return phrase("returns {} and wins with {}", names([move]), names(kept))
            return phrase("returns {}", names([move]))
        if move == EXPOSED:
            return phrase("takes the exposed {}", names(self.pile[-1:]))
        return phrase("draws {} {}", names(self.stock[-1:]), self._from_the_stock())

    def describe_to_others(self, move: Move) -> str:
        if self.asked == "phase0" and move == STOCK:
            return f"draws {self._from_the_stock()}"
        assert isinstance(move, int)
        if self.asked == "phase1" and mask_of(self._kept(move)) in winning_masks(*self._aces):
            return phrase("returns {} and wins", names([move]))  # A winning hand is not shown.
        return self.describe(move)

    def _kept(self, returned: int) -> list[int]:
        return sorted(card for card in self.hands[self.seat] if card != returned)

    def _from_the_stock(self) -> str:
        return "from the stock" + ", and the pile is turned over" * (len(self.stock) == 1)


def legal_moves(view: View) -> list[Move]:
    if view.asked is None or view.turn != view.you:
        return []
    return [EXPOSED, STOCK] if view.asked == "phase0" else list(view.hand)


GAME = Game(
    name="rummy",
    title="Seven-card rummy",
    summary="Be the first to hold one meld of three and one of four.",
    order=1,
    rules_version=1,
    bot_counts=range(2, 8),
    ladder_bots=2,
    callbacks=(
        Callback("phase0", ("you", "round", "hand", "exposed")),
        Callback("phase1", ("you", "round", "hand")),
        Callback(
            "phase2",
            ("you", "round", "hand", "who", "exposed", "choice", "returned"),
            required=False,
            observes=True,
        ),
    ),
    start=RummyState,
    view_type=View,
    legal_moves=legal_moves,
    sample=RummyState.sample,
    card_name=card_name,
    options=(_ACE_HIGH, _WRAP, _LAST_ROUND),
)
