"""One seat against bots, for Gymnasium."""

import warnings
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from cardhall.learning.episodes import RENDER_MODES, Episodes
from cardhall.learning.opponents import Opponent, Opponents
from referee.errors import InputError
from referee.game import View
from referee.learning import mask_of, move_among
from referee.wording import brief

_MOST_DEALS_WITHOUT_A_TURN = 1000


class SeatEnv(Env[NDArray[np.float32], Any]):
    """The only reward is the payoff, at the end."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self, episodes: Episodes, bots: Sequence[Opponent], seat: int | None, trusted: bool
    ) -> None:
        if seat is not None and seat not in range(episodes.seats):
            raise InputError(f"seat is from 0 to {episodes.seats - 1}, not {brief(seat)}")
        self._fixed_seat, self._seat, self._playing = seat, 0, False
        self._episodes, self.render_mode = episodes, episodes.render_mode
        self.observation_space = Box(0, 1, (episodes.feature_count,), np.float32)
        self.action_space = Discrete(episodes.action_count)
        self._opponents = Opponents(episodes.game, bots, trusted)
        weakref.finalize(self, self._opponents.close)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        super().reset(seed=seed)
        episodes, self._playing = self._episodes, False
        if seed is not None:
            self._opponents.forget()  # What they remember would make the same seed another game.
        for attempt in range(_MOST_DEALS_WITHOUT_A_TURN):
            episodes.deal(None if attempt else seed)
            drawn = self.np_random.integers(episodes.seats)
            self._seat = int(drawn if self._fixed_seat is None else self._fixed_seat)
            self._opponents.begin_game(episodes, self._seat)
            self._opponents.play(episodes)
            if episodes.state.asked is not None:
                return self._observe()
        raise InputError(f"seat {self._seat} never gets a turn against these opponents")

    def step(self, action: Any) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise InputError("no game is in progress; call reset()")
        episodes = self._episodes
        moves = episodes.moves()
        # Gymnasium requires every action of the space to be accepted, whatever the mask says.
        is_masked = self.action_space.contains(action) and int(action) not in moves
        if is_masked:
            warnings.warn(
                "an action outside the mask was replaced by a random legal one; "
                "choose with info['action_mask'] or action_masks()",
                stacklevel=2,
            )
            action = self.np_random.choice(sorted(moves))
        self._opponents.moves.append(episodes.apply(move_among(moves, action)))
        self._playing = False  # It stays so if an opponent fouls.
        self._opponents.play(episodes)
        features, info = self._observe()
        reward = 0 if self._playing else episodes.state.payoffs()[self._seat]
        return features, float(reward), not self._playing, False, info | {"replaced": is_masked}

    def _observe(self) -> tuple[NDArray[np.float32], dict[str, Any]]:
        self._playing = self._episodes.state.asked is not None
        if self.render_mode == "human":
            self.render()
        features, mask = self._episodes.observe(self._seat)
        return features, {"action_mask": mask, "seat": self._seat}

    def action_masks(self) -> NDArray[np.int8]:
        """The mask, under the name that sb3-contrib's MaskablePPO looks for."""
        actions = self._episodes.moves() if self._playing else ()
        return mask_of(actions, self._episodes.action_count)

    def view(self) -> View:
        """What a bot in the learner's seat would be given."""
        return self._episodes.state.view(self._seat)

    def render(self) -> Any:
        return self._episodes.render(self._seat)

    def close(self) -> None:
        self._playing = False
        self._opponents.close()
