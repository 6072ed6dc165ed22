"""Walks through one game, and checks its positions."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any

from referee.bots.moves import NotAMoveError, plain_move
from referee.checks._secrets import SeenCards, difference, leak_on_swapping, leak_remembered
from referee.errors import IllegalMoveError, InputError, place_of
from referee.explanations import explain_score
from referee.game import Game, Move, Options, State
from referee.rules._state import MOST_MOVES, RulesState
from referee.tabletop import as_json
from referee.wording import brief

_POSITIONS_EXAMINED = 15
"""About this many of a game's positions get the slow checks."""
_RUBBISH: list[Any] = [None, -1, 10**6, "", "?", 0.5, [], [[]], [None, "?"]]


class CheckError(InputError):
    """A game fails a check. The message names the seed and the move."""


class Trial:
    """One deal at one table."""

    def __init__(self, game: Game, seed: str, seats: int, options: Options) -> None:
        self._game, self._seed, self._seats = game, seed, seats
        self._options = game.read_options(options)
        self._rng = Random(seed)
        self._shapes: set[tuple[int, int]] = set()
        self._moment = "at the deal"

    def play(self, sensibly: bool) -> list[Move]:
        """Plays a game to its end, at random."""
        moves: list[Move] = []
        with self._reported():
            state, rng = self._start(), self._rng
            deck = _cards(state)
            while state.asked is not None:
                self._moment = f"before move {len(moves) + 1}"
                self._require(len(moves) < MOST_MOVES, "the game does not end")
                move = state.quick_move(rng) if sensibly else rng.choice(state.legal())
                self._at(len(moves), state, move)
                moves.append(state.apply(move))
                self._check_cards(state, deck)
        return moves

    def check(self, moves: Sequence[Move]) -> list[Any]:
        """Gives the payoffs."""
        with self._reported():
            state, twin = self._start(), self._start()
            deck, told, mover = _cards(state), "", 0
            seen = SeenCards(state, self._seats) if isinstance(state, RulesState) else None
            for made in range(len(moves) + 1):
                self._check_cards(state, deck)
                self._require(_snapshot(state) == _snapshot(twin), _NOT_REPEATED)
                self._refuse(seen.leak(state, told, mover) if seen else None)
                if made in (0, len(moves)) or self._rng.randrange(len(moves)) < _POSITIONS_EXAMINED:
                    self._examine(state, twin, moves)
                if made < len(moves):
                    self._at(made, state, move := moves[made])
                    self._require(state.asked is not None, _NOT_REPEATED)
                    try:
                        twin.apply(move)
                    except IllegalMoveError:
                        self._refuse(_NOT_REPEATED)
                    state.describe(move)
                    told, mover = state.describe_to_others(move), state.seat
                    state.apply(move)
            self._require(state.asked is None and state.payoffs() == twin.payoffs(), _NOT_REPEATED)
            self._moment = "at the end"
            explain_score(self._game, state)
            self._moment = "from the deal"
            for seat in range(self._seats):
                self._refuse(leak_remembered(self._start(), moves, seat, self._rng))
            return state.payoffs()

    def _examine(self, state: State, twin: State, moves: Sequence[Move]) -> None:
        for seat in {state.seat, self._rng.randrange(self._seats)}:
            view = state.view(seat)
            if isinstance(state, RulesState):
                state.forget_legal_moves()
            self._require(view == twin.view(seat) == state.view(seat), _NOT_REPEATED)
            try:
                json.dumps([as_json(view), [fact.value for fact in state.facts()]], allow_nan=False)
            except (TypeError, ValueError) as error:
                self._refuse(f"facts, info and moves must be plain data, as in JSON: {error}")
            self._refuse(leak_on_swapping(state, seat, self._rng))
            self._check_sample(state, seat)
            self._check_encoding(view)
        for move in (self._rng.choice(_RUBBISH), *self._rng.sample(moves, min(len(moves), 1))):
            self._check_refusal(state, move)
        if state.asked is not None:
            move = self._rng.choice(state.legal())
            try:
                plain_move(move)
            except NotAMoveError as reason:
                self._refuse(f"no bot could make the legal move {brief(move)}: {reason}")
            before = _snapshot(state)
            state.copy().apply(move)
            self._require(_snapshot(state) == before, "a move in a copy changes the game itself")

    def _check_cards(self, state: State, deck: Counter[Any]) -> None:
        names = [zone.name for zone in state.zones()]
        self._require(len(set(names)) == len(names), "two zones have the same name")
        if (cards := _cards(state)) != deck:
            changes = {"lost": deck - cards, "came from nowhere": cards - deck}
            self._refuse(
                "; ".join(
                    f"cards {how}: {brief([*c.elements()])}" for how, c in changes.items() if c
                )
            )
        if isinstance(state, RulesState):
            for card in cards:
                self._require(isinstance(card, str), f"a card is a string, and not {card!r}")

    def _check_refusal(self, state: State, move: Move) -> None:
        trial = state.copy()
        try:
            trial.apply(move)
        except IllegalMoveError:
            views = all(trial.view(seat) == state.view(seat) for seat in range(self._seats))
            unchanged = views and _snapshot(trial) == _snapshot(state)
            self._require(unchanged, f"the refused move {brief(move)} changes the game")
        else:
            self._require(state.asked is not None, "a move is accepted after the game is over")

    def _check_sample(self, state: State, seat: int) -> None:
        if self._game.sample is None:
            return
        view = state.view(seat)
        world = self._game.sample(state.view(seat), self._rng)
        if world.view(seat) != view:
            change = difference(view, world.view(seat))
            self._refuse(f"a sample does not fit seat {seat}'s view: {change}")
        self._require(_cards(world) == _cards(state), "a sample does not hold the game's cards")
        if self._rng.randrange(_POSITIONS_EXAMINED) == 0:
            world.play_out(self._rng)

    def _check_encoding(self, view: Any) -> None:
        if (encoding := self._game.encoding) is None:
            return
        numbers = encoding.features(view)
        self._shapes.add((len(numbers), encoding.action_count(view)))
        self._require(len(self._shapes) == 1, "the number of features or of actions changes")
        self._require(all(0 <= each <= 1 for each in numbers), "a feature is not from 0 to 1")
        self._require(len(encoding.moves(view)) == len(view.legal), "a legal move is no action")

    def _start(self) -> State:
        self._moment = "at the deal"
        return self._game.start(self._seed, self._seats, self._options)

    def _at(self, made: int, state: State, move: Move) -> None:
        self._moment = f"move {made + 1} (seat {state.seat}: {brief(move)})"

    def _require(self, holds: bool, problem: str) -> None:
        self._refuse(None if holds else problem)

    def _refuse(self, problem: str | None) -> None:
        if problem:
            options = "".join(f", {name}={value}" for name, value in self._options.items())
            table = f"seed {self._seed}, {self._seats} seats{options}"
            raise CheckError(f"{problem}\n  with {table}, {self._moment}")

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except CheckError:
            raise
        except Exception as error:
            cause = error.__cause__ or error
            self._refuse(f"{type(cause).__name__}{place_of(cause)}: {cause}")


_NOT_REPEATED = (
    "the same seed and moves give another game; draw all chance from the seed, keep no state "
    "in the class or the module, and change the game only when a move is made"
)


def check_played(
    game: Game, seed: str, seats: int, options: Options, moves: Sequence[Move]
) -> list[Any]:
    """Checks a whole game that was played elsewhere, and gives its payoffs. Raises CheckError."""
    return Trial(game, seed, seats, options).check(moves)


def _cards(state: State) -> Counter[Any]:
    return Counter(card for zone in state.zones() for card in zone.cards)


def _snapshot(state: State) -> object:
    zones = [(zone.name, list(zone.cards), list(zone.seen_by)) for zone in state.zones()]
    return state.seat, state.asked, state.rounds, zones, state.facts()
