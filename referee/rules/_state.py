"""Runs an author's `Rules` as the referee's `State`, and makes views from its zones and facts."""

import math
import re
from collections.abc import Callable
from copy import deepcopy
from functools import wraps
from random import Random
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from referee.errors import GameError, IllegalMoveError, Shutdown, place_of
from referee.game import Fact, Move, Options, State, Zone
from referee.games._dealing import new_seed
from referee.narration import join, mark_card, mark_seat, phrase
from referee.rules._base import Rules, undealt
from referee.rules._view import Event, View, with_lists, with_tuples
from referee.wording import brief

MOST_MOVES = 20_000
_MOVES_LISTED = 30
_WORD = re.compile(r"(\bseat \d+\b|[^\s,.;:!?()]+)")

P = ParamSpec("P")
T = TypeVar("T")


class _RefusedError(IllegalMoveError):
    """Raised only here, so that no exception of the author's can pass for a bot's foul."""


def _guarded(
    method: Callable[Concatenate["RulesState", P], T],
) -> Callable[Concatenate["RulesState", P], T]:
    @wraps(method)
    def call(state: "RulesState", /, *arguments: P.args, **named: P.kwargs) -> T:
        try:
            return method(state, *arguments, **named)
        except (_RefusedError, GameError, MemoryError, Shutdown):
            raise
        except (Exception, SystemExit) as error:
            # Its own text may name hidden cards, so that stays in the cause.
            raise state.broken(f"{type(error).__name__}{place_of(error)}") from error

    return call


class RulesState(State):
    def __init__(self, name: str) -> None:
        self._name = name
        self._legal: dict[Any, Any] | None = None
        """The author's own moves, by their form with tuples."""

    @_guarded
    def deal(self, kind: type[Rules], seed: str, seats: int, options: Options) -> "RulesState":
        self.rules = undealt(kind, seed, seats, options)
        self._histories: list[tuple[Event, ...]] = [()] * seats
        self.rules.setup()
        self._follow()
        return self

    @_guarded
    def sample(self, kind: type[Rules], view: View, rng: Random) -> "RulesState":
        self.rules = rules = undealt(kind, new_seed(rng), view.players, view.options)
        rules.seat, rules.asked, rules.round = view.turn, view.asked, view.round
        self._histories = [view.history] * view.players
        rules.sample(view, rng)
        self._follow()
        return self

    def broken(self, cause: str) -> GameError:
        return GameError(f"the rules of {self._name} failed: {cause}")

    def _follow(self) -> None:
        rules = self.rules
        self.seat, self.asked, self.rounds, self._legal = rules.seat, rules.asked, rules.round, None
        if type(self.seat) is not int or not 0 <= self.seat < rules.players:
            raise self.broken(f"self.seat is {brief(self.seat)}, which is not a seat")
        if not (self.asked is None or (isinstance(self.asked, str) and self.asked)):
            raise self.broken(f"self.asked is {brief(self.asked)}, and not a word or None")
        if type(self.rounds) is not int:
            raise self.broken(f"self.round is {brief(self.rounds)}, and not a whole number")
        if len(self._histories[0]) > MOST_MOVES:
            raise self.broken(f"the game is not over after {MOST_MOVES:,} moves")

    def _moves(self) -> dict[Any, Any]:
        if self._legal is None:
            moves = self.rules.legal() if self.asked else ()
            legal = {with_tuples(move): move for move in moves}
            if self.asked and not legal:
                raise self.broken(f"seat {self.seat} has no legal move, and the game is not over")
            self._legal = legal
        return self._legal

    def forget_legal_moves(self) -> None:
        """For whoever changes the cards behind the game's back."""
        self._legal = None

    @_guarded
    def legal(self) -> list[Move]:
        return list(map(with_lists, self._moves()))

    def _own(self, move: Move) -> Any:
        """The author's own object for the move."""
        moves = self._moves()
        try:
            return moves[with_tuples(move)]
        except (KeyError, TypeError):
            if self.asked is None:
                raise _RefusedError("the game is over") from None
        listed = join(", ", (self._marked(brief(m)) for m in self.legal()[:_MOVES_LISTED]))
        more = f" and {len(moves) - _MOVES_LISTED:,} more" if len(moves) > _MOVES_LISTED else ""
        raise _RefusedError(phrase("the legal moves are {}{}", listed, more))

    @_guarded
    def apply(self, move: Move) -> Move:
        own = self._own(move)
        assert self.asked is not None
        event = Event(self.seat, self.asked, with_tuples(own))
        for_others = event._replace(move=None) if self.rules.is_secret(own) else event
        self.rules.play(own)
        self._histories = [
            (*history, event if seat == event.seat else for_others)
            for seat, history in enumerate(self._histories)
        ]
        self._follow()
        kept: Move = with_lists(event.move)
        return kept

    @_guarded
    def view(self, seat: int) -> View:
        rules = self.rules
        zones: dict[str, tuple[Any, ...]] = {
            name: tuple(cards) if seat in seen_by else (None,) * len(cards)
            for name, cards, seen_by in rules.zones()
        }
        moves = self._moves() if seat == self.seat else {}
        return View(
            game=self._name,
            you=seat,
            players=rules.players,
            options={option.name: rules.option(option.name) for option in rules.options},
            round=self.rounds,
            turn=self.seat,
            asked=self.asked,
            hand=zones.get(f"seat {seat}", ()),
            zones=zones,
            facts={f.name: with_tuples(f.value) for f in rules.facts() if seat in f.seen_by},
            info=with_tuples(dict(rules.info(seat))),
            legal=tuple(moves),
            names=tuple(map(rules.move_name, moves.values())),
            history=self._histories[seat],
        )

    @_guarded
    def payoffs(self) -> list[Any]:
        payoffs = list(self.rules.payoffs())
        if len(payoffs) != self.rules.players or not all(map(math.isfinite, payoffs)):
            raise self.broken(f"payoffs gave {brief(payoffs)}, and not a number for each seat")
        return [int(payoff) if payoff == int(payoff) else float(payoff) for payoff in payoffs]

    @_guarded
    def zones(self) -> list[Zone]:
        return [Zone(name, cards, tuple(seen_by)) for name, cards, seen_by in self.rules.zones()]

    @_guarded
    def facts(self) -> list[Fact]:
        return [Fact(f.name, with_tuples(f.value), tuple(f.seen_by)) for f in self.rules.facts()]

    @_guarded
    def result_groups(self, seat: int) -> dict[str, str]:
        return {str(key): str(label) for key, label in self.rules.result_groups(seat).items()}

    @_guarded
    def describe(self, move: Move) -> str:
        return self._marked(self.rules.describe(self._own(move)))

    @_guarded
    def describe_to_others(self, move: Move) -> str:
        return "makes a move" if self.rules.is_secret(self._own(move)) else self.describe(move)

    @_guarded
    def describe_choice(self, move: Move) -> str:
        """By the name on its button, since `describe` may tell what the move would reveal."""
        return self._marked(f"chooses {self.rules.move_name(self._own(move))}")

    @_guarded
    def explain_score(self) -> list[tuple[str, str]]:
        return [(self._marked(text), str(value)) for text, value in self.rules.explain_score()]

    @_guarded
    def winning_seats(self) -> list[int] | None:
        if (winners := self.rules.winning_seats()) is None:
            return None
        seats = list(winners)
        if not all(type(seat) is int and 0 <= seat < self.rules.players for seat in seats):
            raise self.broken(f"winning_seats gave {brief(seats)}, and not seats")
        return seats

    def _marked(self, text: str) -> str:
        """Marks the game's cards and seats. A card named by a number could be any number."""
        cards = {card for zone in self.rules.zones() for card in zone.cards}
        seats = {f"seat {seat}": seat for seat in range(self.rules.players)}

        def mark(word: str) -> str:
            if word in seats:
                return mark_seat(seats[word])
            return mark_card(word) if word in cards and not word.isdecimal() else word

        return join("", map(mark, _WORD.split(text)))

    def copy(self) -> Self:
        twin = self._shallow_copy()
        twin.rules, twin._legal = deepcopy(self.rules), None
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()  # The histories never change, and are slow to copy.
