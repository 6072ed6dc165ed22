"""The rules of dice rummy."""

from collections import Counter
from random import Random
from typing import Self

from referee.chance import roll, shuffled
from referee.errors import IllegalMoveError
from referee.game import Callback, Fact, Game, Move, Option, Options, Policy, State, Zone
from referee.games._dealing import impossible_view, in_random_order, new_seed
from referee.games.dice._cards import (
    RANK_COUNTS,
    deal_cards_start,
    deal_new_cards,
    make_deck,
    names,
)
from referee.games.dice._melds import why_no_meld
from referee.games.dice._moves import legal_moves, moves_for, quick_discard, quick_melds
from referee.games.dice._view import Discard, Event, Meld, Roll, View, cards_in_deck, question
from referee.narration import mark_card, phrase
from referee.wording import brief, count


class DiceState(State):
    def __init__(self, seed: str, seats: int, options: Options) -> None:
        self._seed, self.ranks = seed, options["ranks"]
        self.deck = shuffled(make_deck(self.ranks), seed, "deck")
        self.hand = deal_cards_start(self.deck)
        self._opening = tuple(self.hand)
        self.melded: list[int] = []
        self.discarded: list[int] = []
        self.history: list[Event] = []
        self.seat = self.rounds = 0
        self._begin_round()

    @classmethod
    def sample(cls, view: View, rng: Random) -> Self:
        state = cls.__new__(cls)
        state._seed, state.ranks, state._roll = new_seed(rng), view.ranks, view.roll
        state.deck = in_random_order(cards_in_deck(view), rng)
        if len(state.deck) != view.deck_size:
            raise impossible_view()
        state.hand, state.history = list(view.hand), list(view.history)
        state.melded, state.discarded = [], []
        for event in view.history:
            if isinstance(event, Meld):
                state.melded += event.cards
            elif isinstance(event, Discard):
                state.discarded.append(event.card)
        dealt = {card for event in view.history if isinstance(event, Roll) for card in event.dealt}
        seen = (*state.hand, *state.melded, *state.discarded)
        state._opening = tuple(card for card in seen if card not in dealt)
        state.seat, state.asked, state.rounds = 0, view.asked, view.round
        return state

    def copy(self) -> Self:
        twin = self._shallow_copy()
        twin.deck, twin.hand, twin.history = self.deck[:], self.hand[:], self.history[:]
        twin.melded, twin.discarded = self.melded[:], self.discarded[:]
        return twin

    def legal(self) -> list[Move]:
        return moves_for(self.asked, self.hand)

    def quick_move(self, rng: Random) -> Move:
        if self.asked == "meld":
            return next(iter(quick_melds(self.hand, len(self.deck))), None)
        return quick_discard(self.hand)

    def play_out(self, rng: Random, policy: Policy | None = None) -> list[int]:
        """Finds a round's melds once, where `quick_move` would find them again after each."""
        while policy is None and self.asked is not None:
            if self.asked == "discard":
                self._discard(quick_discard(self.hand))
                continue
            for cards in quick_melds(self.hand, len(self.deck)):
                self._remove_from_hand(cards, self.melded, Meld(self.rounds, tuple(cards)))
            if self.hand:
                self._begin_round()
        return super().play_out(rng, policy)

    def _begin_round(self) -> None:
        self.rounds += 1
        # Labelled by the round alone, so that no move can change a roll.
        self._roll = roll(self._seed, f"roll {self.rounds}") if self.deck else 1
        held = len(self.hand)
        if self._roll > 1:
            deal_new_cards(self.deck, self.hand, self._roll)
        self.history.append(Roll(self.rounds, self._roll, tuple(self.hand[held:])))
        self.asked = question(self._roll)

    def view(self, seat: int) -> View:
        hand, history = tuple(self.hand), tuple(self.history)
        return View(seat, self.rounds, self._roll, self.ranks, hand, len(self.deck), history)

    def opening_hand(self, seat: int) -> tuple[int, ...]:
        return self._opening

    def apply(self, move: Move) -> Move:
        if self.asked == "discard":
            return self._discard(move)
        if self.asked != "meld":
            raise IllegalMoveError("the game is over")
        if move is None:
            self._begin_round()
            return None
        return self._meld(move)

    def _discard(self, card: Move) -> int:
        if type(card) is not int:
            raise IllegalMoveError(f"a discard is one card's number, not {brief(card)}")
        self._check_held([card])
        self._remove_from_hand([card], self.discarded, Discard(self.rounds, card))
        if self.hand:
            self._begin_round()
        return card

    def _meld(self, move: Move) -> list[int]:
        if not isinstance(move, list | tuple) or any(type(card) is not int for card in move):
            raise IllegalMoveError(
                f"a meld is a list of cards' numbers, or None to stop, not {brief(move)}"
            )
        cards: list[int] = list(move)
        self._check_held(cards)
        if reason := why_no_meld(cards):
            raise IllegalMoveError(reason)
        cards.sort()
        self._remove_from_hand(cards, self.melded, Meld(self.rounds, tuple(cards)))
        return cards

    def _check_held(self, cards: list[int]) -> None:
        for card, times in Counter(cards).items():
            if card not in self.hand:
                raise IllegalMoveError(f"{brief(card)} is not in the hand")
            if times > 1:
                raise IllegalMoveError(phrase("{} is named twice", mark_card(card)))

    def _remove_from_hand(self, cards: list[int], pile: list[int], event: Event) -> None:
        for card in cards:
            self.hand.remove(card)
        pile += cards
        self.history.append(event)
        if not self.hand:
            self.asked = None

    def payoffs(self) -> list[int]:
        return [-self.rounds]

    def zones(self) -> list[Zone]:
        return [
            Zone("seat 0", self.hand, (0,)),
            Zone("melds", self.melded, (0,)),
            Zone("discards", self.discarded, (0,)),
            Zone("deck", self.deck, ()),
        ]

    def facts(self) -> list[Fact]:
        # An empty deck counts as a 1, and no die is thrown.
        thrown = self._roll > 1 or self.deck
        sizes = [len(event.cards) for event in self.history if isinstance(event, Meld)]
        return [Fact("roll", self._roll if thrown else None, (0,)), Fact("meld sizes", sizes, (0,))]

    def describe(self, move: Move) -> str:
        if isinstance(move, list):
            action, laid = phrase("lays down {}", names(move)), len(move)
        elif move is None:
            action, laid = "stops", 0
        else:
            action, laid = phrase("discards {}", mark_card(move)), 1
        if laid == len(self.hand):
            action = phrase("{} and is out after {}", action, count(self.rounds, "round"))
        # A roll is no move, so it is told with the move that follows it.
        chance = self.describe_chance()
        return phrase("{}, then {}", chance, action) if chance else action

    def describe_chance(self) -> str:
        last = self.history[-1]
        if not isinstance(last, Roll):
            return ""
        if last.dealt:
            return phrase("rolls {}, is dealt {}", last.roll, names(last.dealt))
        return "rolls 1" if self.deck else "finds the deck empty"


GAME = Game(
    name="dice",
    title="Dice rummy",
    summary="Empty your hand in as few rounds as you can, while a die deals you more cards.",
    order=2,
    rules_version=1,
    bot_counts=range(1, 9),
    ladder_bots=2,
    callbacks=(Callback("discard", ("view",)), Callback("meld", ("view",))),
    start=DiceState,
    view_type=View,
    legal_moves=legal_moves,
    sample=DiceState.sample,
    options=(
        Option(
            "ranks",
            13,
            RANK_COUNTS,
            "How many ranks should the deck have (3 to 99)?",
            label="Ranks in the deck",
        ),
    ),
    solitaire=True,
)
