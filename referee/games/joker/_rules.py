"""The rules of joker rummy."""

from collections.abc import Sequence
from random import Random
from typing import Self

from referee.chance import shuffled
from referee.errors import IllegalMoveError
from referee.game import Callback, Fact, Game, Move, Options, State, Zone, house_rule
from referee.games._dealing import for_last_view, new_seed
from referee.games.joker._cards import (
    JOKER,
    JOKERS_A_PACK,
    as_held,
    checked_card,
    deck,
    hand_value,
    is_joker,
    names,
    without,
)
from referee.games.joker._melds import OPENING, Meld
from referee.games.joker._moves import legal_moves, quick_move
from referee.games.joker._sampling import sampler_for
from referee.games.joker._steps import after, step_of
from referee.games.joker._view import (
    FIRST_DISCARDS,
    LAST_ROUND,
    Event,
    View,
    dealt_sizes,
    ends_the_game,
)
from referee.narration import join, mark_card, mark_index, phrase
from referee.wording import brief

NEVER_OPENED = 80
_HOUSE_RULES = (
    house_rule("opening", OPENING, "Least value of a first meld", range(1, 51)),
    house_rule("jokers", JOKERS_A_PACK, "Jokers in each pack", range(4)),
    house_rule("last_round", LAST_ROUND, "The last round", range(1, 301)),
)
_sampler = for_last_view(sampler_for)


class JokerState(State):
    """The top of the stock and of the pile is the end of its list."""

    def __init__(self, seed: str, seats: int, options: Options) -> None:
        self._seed = seed
        self._shuffles = 0
        self.packs = 1 if seats == 2 else 2
        self._opening, self._jokers, self._last_round = (o.chosen(options) for o in _HOUSE_RULES)
        self.stock = shuffled(deck(self.packs, self._jokers), seed, "deck")
        self.hands = [[self.stock.pop() for _ in range(size)] for size in dealt_sizes(seats)]
        self.pile: list[str] = []
        self.table: tuple[Meld, ...] = ()
        self.opened = (False,) * seats
        self.history: tuple[Event, ...] = ()
        self.seat, self.asked, self.rounds = 0, "start", 1

    @classmethod
    def sample(cls, view: View, rng: Random) -> Self:
        state = cls.__new__(cls)
        state._seed, state._shuffles, state.packs = new_seed(rng), 0, view.packs
        state.hands, state.stock = _sampler(view).sample(rng)
        state.pile, state.table, state.opened = list(view.pile), view.table, view.opened
        state.history = view.history
        state._opening, state._jokers, state._last_round = (
            view.opening,
            view.jokers,
            view.last_round,
        )
        state.seat, state.asked, state.rounds = view.turn, view.asked, view.round
        return state

    def copy(self) -> Self:
        twin = self._shallow_copy()
        twin.hands = [hand[:] for hand in self.hands]
        twin.stock, twin.pile = self.stock[:], self.pile[:]
        return twin

    def quick_move(self, rng: Random) -> Move:
        return quick_move(self.view(self.seat), rng)

    def view(self, seat: int) -> View:
        return View(
            you=seat,
            round=self.rounds,
            hand=tuple(self.hands[seat]),
            table=self.table,
            pile=tuple(self.pile),
            stock_size=len(self.stock),
            hand_sizes=tuple(map(len, self.hands)),
            opened=self.opened,
            packs=self.packs,
            history=self.history,
            opening=self._opening,
            jokers=self._jokers,
            last_round=self._last_round,
        )

    def apply(self, move: Move) -> Move:
        if self.asked is None:
            raise IllegalMoveError("the game is over")
        return {"start": self._start, "draw": self._draw, "turn": self._turn}[self.asked](move)

    def _start(self, move: Move) -> Move:
        if not isinstance(move, list | tuple) or len(move) != FIRST_DISCARDS:
            raise IllegalMoveError("the game starts with two discards, the second on top")
        cards = [_discardable(card) for card in move]
        self.hands[0][:] = without(self.hands[0], cards)
        self.pile += cards
        self.history += tuple(Event(0, "discard", (card,)) for card in cards)
        self.seat, self.asked = 1, "draw"
        return cards

    def _draw(self, source: Move) -> Move:
        if source not in ("stock", "pile"):
            raise IllegalMoveError(f"a draw is 'stock' or 'pile', not {brief(source)}")
        if source == "pile":
            card = self.pile.pop()
            self.history += (Event(self.seat, "pile", (card,)),)
        else:
            card = self.stock.pop()
            self.history += (Event(self.seat, "stock"),)
        self.hands[self.seat].append(card)
        if not self.stock:
            self._renew_stock()
        self.asked = "turn"
        return source

    def _renew_stock(self) -> None:
        # A turn takes one card and gives one back, so some thirty discards are there to shuffle.
        *under, top = self.pile
        self._shuffles += 1
        self.stock, self.pile = shuffled(under, self._seed, f"stock {self._shuffles}"), [top]
        self.history += (Event(self.seat, "shuffle", tuple(under)),)

    def _turn(self, move: Move) -> Move:
        view, steps, card = self._read_turn(move)
        hand = without(view.hand, [card])
        self.hands[self.seat][:] = hand
        self.table, self.opened = view.table, view.opened
        self.pile.append(card)
        self.history = (*view.history, Event(self.seat, "discard", (card,)))
        if ends_the_game(view, self.seat, len(hand)):
            self.asked = None
        else:
            self.rounds += self.seat == 0
            self.seat, self.asked = (self.seat + 1) % len(self.hands), "draw"
        return [[step_of(event) for event in steps], card]

    def _read_turn(self, move: object) -> tuple[View, Sequence[Event], str]:
        """The view after the steps, the steps, and the discard. Changes nothing."""
        match move:
            case [[*steps], card]:
                view = self.view(self.seat)
                for step in steps:
                    view = after(view, step)
                return view, view.history[len(self.history) :], _discardable(card)
        raise IllegalMoveError("a turn is a list of steps and a discard, such as [[], 'H7']")

    def penalties(self) -> list[int]:
        return [
            hand_value(hand) if opened else NEVER_OPENED
            for hand, opened in zip(self.hands, self.opened, strict=True)
        ]

    def payoffs(self) -> list[int]:
        penalties = self.penalties()
        # Whoever went out has a penalty of 0, so the rule for the last round covers that too.
        payoffs = [min(penalties) - penalty for penalty in penalties]
        winners = [seat for seat, payoff in enumerate(payoffs) if payoff == 0]
        share, odd_points = divmod(-sum(payoffs), len(winners))
        for place, seat in enumerate(winners):
            payoffs[seat] = share + (place < odd_points)
        return payoffs

    def zones(self) -> list[Zone]:
        everyone = range(len(self.hands))
        return [
            *(Zone(f"seat {seat}", hand, (seat,)) for seat, hand in enumerate(self.hands)),
            Zone("pile", self.pile, everyone),
            Zone("stock", self.stock, ()),
            *(
                Zone(_zone_name(number, meld), list(map(as_held, meld)), everyone)
                for number, meld in enumerate(self.table)
            ),
        ]

    def facts(self) -> list[Fact]:
        everyone = range(len(self.hands))
        # A meld's zone holds bare jokers, so this says what each of them stands for.
        jokers = [list(filter(is_joker, meld)) for meld in self.table]
        return [Fact("opened", self.opened, everyone), Fact("jokers", jokers, everyone)]

    def describe(self, move: Move) -> str:
        if self.asked == "start":
            assert isinstance(move, Sequence)
            return phrase("discards {}, then {}", mark_card(move[0]), mark_card(move[1]))
        if self.asked == "turn":
            view, steps, card = self._read_turn(move)
            words = join(", ", map(describe_event, [*steps, Event(self.seat, "discard", (card,))]))
            return phrase("{} and goes out", words) if len(view.hand) == 1 else words
        if move == "pile":
            return describe_event(Event(self.seat, "pile", (self.pile[-1],)))
        return phrase(
            "draws {} from the stock{}", mark_card(self.stock[-1]), self._describe_shuffle()
        )

    def describe_to_others(self, move: Move) -> str:
        return (
            f"draws from the stock{self._describe_shuffle()}"
            if move == "stock"
            else self.describe(move)
        )

    def _describe_shuffle(self) -> str:
        return f" and {describe_event(Event(self.seat, 'shuffle'))}" if len(self.stock) == 1 else ""


def _discardable(given: object) -> str:
    card = checked_card(given)
    if card != as_held(card):
        raise IllegalMoveError(f"a discarded joker stands for nothing: write {JOKER}, not {card}")
    return card


def _zone_name(number: int, meld: Meld) -> str:
    """A zone holds the cards themselves, so its name says what the jokers stand for."""
    jokers = names(filter(is_joker, meld))
    return f"meld {number} ({jokers})" if jokers else f"meld {number}"


def describe_event(event: Event) -> str:
    cards = names(event.cards)
    match event.action:
        case "stock":
            return "draws from the stock"
        case "pile":
            return phrase("takes {} from the pile", cards)
        case "shuffle":
            return "shuffles the discards but the top one into a new stock"
        case "meld":
            return phrase("lays {} as meld {}", cards, mark_index(event.meld))
        case "add":
            return phrase("adds {} to meld {}", cards, mark_index(event.meld))
        case "swap":
            return phrase("swaps {} for a joker of meld {}", cards, mark_index(event.meld))
    return phrase("discards {}", cards)


GAME = Game(
    name="joker",
    title="Joker rummy",
    summary="Open with a meld worth 30, then be the first to shed every card. Jokers are wild.",
    order=3,
    rules_version=1,
    bot_counts=range(2, 7),
    ladder_bots=2,
    callbacks=tuple(Callback(name, ("view",)) for name in ("start", "draw", "turn")),
    start=JokerState,
    view_type=View,
    legal_moves=legal_moves,
    sample=JokerState.sample,
    options=_HOUSE_RULES,
)
