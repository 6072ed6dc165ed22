"""What the two environments share: one game after another, played by numbered actions."""

import secrets
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from referee.chance import deal_seed
from referee.encoding import encoding_of
from referee.errors import InputError
from referee.game import Game, Move, State, View
from referee.learning import mask_of
from referee.wording import brief, count

RENDER_MODES = ["ansi", "human"]


class Episodes:
    """After `deal(seed)`, the deals are those of a match with that seed, in order."""

    def __init__(
        self, game: Game, seats: int, options: Mapping[str, object] | None, render_mode: str | None
    ) -> None:
        allowed = range(1, 2) if game.solitaire else game.bot_counts
        if not hasattr(seats, "__index__") or seats not in allowed:
            span = "one seat" if game.solitaire else f"{allowed[0]} to {allowed[-1]} seats"
            raise InputError(f"{game.name} has {span}, not {brief(seats)}")
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"render_mode is 'ansi', 'human' or None, not {brief(render_mode)}")
        self.game, self.seats, self.render_mode = game, int(seats), render_mode
        self._options = game.read_options(options or {})
        self._encoding = encoding_of(game)
        self.name = f"cardhall_{game.name}_v{self._encoding.version}"
        self._match_seed, self.deal_number = secrets.token_hex(16), -1
        self.deal_seed = self._match_seed
        self._begin(game.start(self.deal_seed, self.seats, self._options))
        view = self.state.view(0)
        self.feature_count = len(self._encoding.features(view))
        self.action_count = self._encoding.action_count(view)

    def deal(self, seed: int | str | None = None) -> None:
        if seed is not None:
            self._match_seed, self.deal_number = str(seed), -1
        self.deal_number += 1
        self.deal_seed = deal_seed(self._match_seed, self.deal_number)
        self._begin(self.game.start(self.deal_seed, self.seats, self._options))

    def _begin(self, state: State) -> None:
        self.state = state
        self._moves: Mapping[int, Move] | None = None
        self._told: list[tuple[int, str, str]] = []
        """The moves since the last render: who, what that seat saw, and what the others saw."""

    def moves(self, view: View | None = None) -> Mapping[int, Move]:
        """Those of the seat to move, whose view this is. Kept, since they can be slow to find."""
        if self._moves is None:
            self._moves = self._encoding.moves(view or self.state.view(self.state.seat))
        return self._moves

    def observe(self, seat: int) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        """What `encode` and `action_mask` give for the seat's view."""
        view = self.state.view(seat)
        actions = self.moves(view) if seat == self.state.seat else ()
        features = np.asarray(self._encoding.features(view), np.float32)
        return features, mask_of(actions, self.action_count)

    def apply(self, move: Move) -> Move:
        """Raises IllegalMoveError, and then has changed nothing."""
        state = self.state
        if self.render_mode:
            recorded = state.copy().apply(move)  # Only a legal move can be described.
            self._told.append(
                (state.seat, state.describe(recorded), state.describe_to_others(recorded))
            )
        move = state.apply(move)
        self._moves = None
        return move

    def render(self, viewer: int | None) -> str | None:
        """The latest moves and the table, as a seat sees them or, for None, with open hands."""
        if self.render_mode is None:
            raise InputError("to render, make the environment with render_mode='ansi' or 'human'")
        state, told, self._told = self.state, self._told, []
        lines = [
            f"seat {seat} {own if viewer in (None, seat) else seen}" for seat, own, seen in told
        ]
        for name, cards, seen_by in state.zones():
            is_seen = bool(seen_by) if viewer is None else viewer in seen_by
            shown = " ".join(map(self.game.card_name, cards)) if is_seen else ""
            lines.append(f"  {name}: {shown or count(len(cards), 'card')}")
        if state.asked is None:
            lines.append(f"The game is over, with payoffs {state.payoffs()}.")
        else:
            lines.append(f"Round {state.rounds}: seat {state.seat} is asked for {state.asked}.")
        if self.render_mode == "human":
            print(*lines, sep="\n")
            return None
        return "\n".join(lines)

    def check_dealt(self) -> None:
        if self.deal_number < 0:
            raise InputError("call reset() first")
