"""Every seat of a game, for PettingZoo."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, Space
from pettingzoo import AECEnv

from cardhall.learning.episodes import RENDER_MODES, Episodes
from referee.errors import InputError
from referee.game import View
from referee.learning import move_among


class CardEnv(AECEnv[str, dict[str, Any], Any]):
    """The agent `player_N` has seat N. The only reward is the payoff, at the end."""

    def __init__(self, episodes: Episodes) -> None:
        self._episodes, self.render_mode = episodes, episodes.render_mode
        self.metadata = {
            "name": episodes.name,
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self._seats = {f"player_{seat}": seat for seat in range(episodes.seats)}
        self.possible_agents = list(self._seats)
        self.observation_spaces, self.action_spaces = {}, {}
        for agent in self._seats:
            self.action_spaces[agent] = Discrete(episodes.action_count)
            features = Box(0, 1, (episodes.feature_count,), np.float32)
            mask = Box(0, 1, (episodes.action_count,), np.int8)
            self.observation_spaces[agent] = Dict(observation=features, action_mask=mask)

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._episodes.deal(seed)
        agents = self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(agents, 0)
        self._cumulative_rewards = dict.fromkeys(agents, 0)
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = dict.fromkeys(agents, False)
        self.infos = {agent: {} for agent in agents}
        self.agent_selection = agents[self._episodes.state.seat]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        features, mask = self._episodes.observe(self._seats[agent])
        return {"observation": features, "action_mask": mask}

    def view(self, agent: str) -> View:
        """What a bot in the agent's seat would be given."""
        return self._episodes.state.view(self._seats[agent])

    def step(self, action: Any) -> None:
        episodes = self._episodes
        episodes.check_dealt()
        state = episodes.state
        if state.asked is None:
            if not self.agents:
                raise InputError("the game is over; call reset()")
            self._was_dead_step(action)
            return
        episodes.apply(move_among(episodes.moves(), action))
        self.agent_selection = self.possible_agents[state.seat]
        if state.asked is None:
            self.rewards = dict(zip(self.agents, state.payoffs(), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return self._episodes.render(None)

    def close(self) -> None:
        """There is nothing to release."""
