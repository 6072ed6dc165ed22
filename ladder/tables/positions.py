"""A game's position after its moves. A process keeps recent ones, and applies only new moves."""

import threading
from collections import deque
from collections.abc import Hashable, Sequence
from dataclasses import fields, is_dataclass
from functools import partial
from typing import Any, NamedTuple

from referee.chance import deal_seed
from referee.game import Move, State
from referee.match import Match
from referee.tabletop import as_json, position, tabletop

RECENT_MOVES = 16
_KEPT_POSITIONS = 500


class Moment(NamedTuple):
    """A move that was not silent, and the game just before it, as one seat knows them."""

    step: int
    position: dict[str, Any]
    mover: int
    words: str


class _SeatHistory:
    """Follows the game in a state of its own, as a move is described before it is applied."""

    def __init__(self, state: State) -> None:
        self.state, self.made, self.step = state, 0, 0
        self.recent: deque[Moment] = deque(maxlen=RECENT_MOVES)
        self.events: tuple[Any, ...] = ()
        self.events_as_json: list[Any] = []


class Position:
    def __init__(self, match: Match, rotation: int) -> None:
        seats = len(match.seating(rotation))
        self._start = partial(match.game.start, deal_seed(match.seed, 0), seats, match.options)
        self.state, self.tabletop = self._start(), tabletop(match.game.package)
        self.moves: list[Move] = []
        self._silent: dict[int, int] = {}
        """The seat that made each silent move."""
        self._histories: dict[int, _SeatHistory] = {}

    def step(self, seat: int) -> int:
        """How many moves the seat knows of."""
        return len(self.moves) - sum(mover != seat for mover in self._silent.values())

    def apply(self, move: Move) -> bool:
        """Makes the move, and returns whether the other seats may know of it."""
        silent, mover = self.tabletop.is_silent(self.state, move), self.state.seat
        self.moves.append(self.state.apply(move))
        if silent:
            self._silent[len(self.moves) - 1] = mover
        return not silent

    def view(self, seat: int) -> dict[str, Any]:
        """As JSON data. Only the events that are new since the last call are converted."""
        view, known = self.tabletop.view(self.state, seat), self._history(seat)
        assert is_dataclass(view)
        events = tuple(view.history)
        if events[: len(known.events)] != known.events:
            known.events, known.events_as_json = (), []
        known.events_as_json += map(as_json, events[len(known.events) :])
        known.events = events
        rest = {f.name: as_json(getattr(view, f.name)) for f in fields(view) if f.name != "history"}
        return rest | {"history": known.events_as_json[:]}

    def _history(self, seat: int) -> _SeatHistory:
        if seat not in self._histories:
            self._histories[seat] = _SeatHistory(self._start())
        return self._histories[seat]

    def recent(self, seat: int) -> list[Moment]:
        """The moments of the seat's last RECENT_MOVES steps."""
        history, first = self._history(seat), self.step(seat) - RECENT_MOVES
        state = history.state
        for move in self.moves[history.made :]:
            if history.made not in self._silent and history.step >= first:
                words = (state.describe if state.seat == seat else state.describe_to_others)(move)
                history.recent.append(
                    Moment(history.step, position(state, seat), state.seat, words)
                )
            history.step += self._silent.get(history.made, seat) == seat
            history.made += 1
            state.apply(move)
        return [moment for moment in history.recent if moment.step >= first]


_kept: dict[Hashable, Position] = {}
"""The least recently used comes first."""
_lock = threading.Lock()


def take(match: Match, rotation: int, moves: Sequence[Move]) -> Position:
    """The position after these moves. It is the caller's alone, until `keep` gets it back."""
    with _lock:
        found = _kept.pop(_key(match, rotation), None)
    if found is None or found.moves != moves[: len(found.moves)]:
        found = Position(match, rotation)
    for move in moves[len(found.moves) :]:
        found.apply(move)
    return found


def keep(match: Match, rotation: int, kept: Position) -> None:
    with _lock:
        _kept[_key(match, rotation)] = kept
        if len(_kept) > _KEPT_POSITIONS:
            del _kept[next(iter(_kept))]


def _key(match: Match, rotation: int) -> Hashable:
    return match.game.name, match.seed, match.bot_count, rotation, *match.options.items()
