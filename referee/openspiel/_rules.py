"""Any of OpenSpiel's turn-based games, written with the public interface for games."""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from typing import Any, ClassVar

import pyspiel

from referee.errors import InputError
from referee.rules import Fact, Option, Rules, Zone
from referee.rules._base import undealt
from referee.rules._game import MOST_SEATS

_TYPE = pyspiel.GameType
_OUR_DEFAULTS = {"use_double_dummy_result": False}
"""Bots should play the cards, and not leave them to a solver."""
_TRIAL_GAMES = 6


class OpenSpielRules(Rules):
    kind: ClassVar[Any]
    """OpenSpiel's `GameType`."""

    def setup(self) -> None:
        parameters = {option.name: self.option(option.name) for option in self.options}
        if "players" in self.kind.parameter_specification and not isinstance(self.seats, int):
            parameters["players"] = self.players
        self.state = _game(self.kind.short_name, **parameters).new_initial_state()
        self._advance()

    def _advance(self) -> None:
        """Draws each chance outcome from the seed, until a seat is to move."""
        state = self.state
        while state.is_chance_node():
            outcomes, point = state.chance_outcomes(), self.random()
            for outcome, probability in outcomes:  # noqa: B007
                if (point := point - probability) < 0:
                    break
            state.apply_action(outcome)
        if state.is_terminal():
            self.asked = None
        else:
            self.seat = state.current_player()

    def legal(self) -> list[int]:
        return list(self.state.legal_actions())

    def play(self, move: int) -> None:
        self.state.apply_action(move)
        self._advance()

    def payoffs(self) -> list[float]:
        return list(self.state.returns())

    def zones(self) -> list[Zone]:
        return []  # OpenSpiel does not say where its cards lie.

    def facts(self) -> Iterator[Fact]:
        for seat in range(self.players):
            # An observation is the shorter text, and the one meant for a person.
            has_observation = self.kind.provides_observation_string
            text = self.state.observation_string(seat) if has_observation else self._text(seat)
            yield Fact(f"seat {seat} sees", text, [seat])

    def info(self, seat: int) -> dict[str, Any]:
        numbers = []
        if self.kind.provides_information_state_tensor:
            numbers = self.state.information_state_tensor(seat)
        elif self.kind.provides_observation_tensor:
            numbers = self.state.observation_tensor(seat)
        return {"text": self._text(seat), "numbers": numbers}

    def _text(self, seat: int) -> str:
        if self.kind.provides_information_state_string:
            return str(self.state.information_state_string(seat))
        return str(self.state.observation_string(seat))

    def is_secret(self, move: int) -> bool:
        # OpenSpiel does not say which actions are public. A seat's text holds those that it saw.
        return bool(self.kind.information != _TYPE.Information.PERFECT_INFORMATION)

    def move_name(self, move: int) -> str:
        return str(self.state.action_to_string(self.seat, move))

    def describe(self, move: int) -> str:
        return f"chooses {self.move_name(move)}"


@cache
def _game(name: str, **parameters: int) -> Any:
    return pyspiel.load_game(name, parameters)


def rules_for(name: str) -> type[Rules]:
    """Raises InputError, with the reason, for a game that cannot be supported."""
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if name not in kinds:
        close = get_close_matches(name[:40], kinds, n=1)
        hint = f"; did you mean openspiel.{close[0]}?" if close else ""
        raise InputError(f"OpenSpiel has no game {name[:40]!r}{hint}")
    kind = kinds[name]
    if reason := _why_unsupported(kind):
        raise InputError(reason)
    switches = [
        Option(option, _OUR_DEFAULTS.get(option, default))
        for option, default in kind.parameter_specification.items()
        if isinstance(default, bool)
    ]
    rules = type(
        name,
        (OpenSpielRules,),
        {
            "__doc__": f"OpenSpiel's {name}.",
            "kind": kind,
            "title": f"{kind.long_name} (OpenSpiel)",
            "seats": _seats(kind),
            "options": switches,
        },
    )
    rules.partnerships = _has_partners(rules)  # type: ignore[attr-defined]
    return rules


def _why_unsupported(kind: Any) -> str | None:
    if not kind.default_loadable:
        return "it needs parameters that have no default"
    if kind.dynamics != _TYPE.Dynamics.SEQUENTIAL:
        return "its players move at the same time, and Cardhall plays only turn-based games"
    if kind.chance_mode == _TYPE.ChanceMode.SAMPLED_STOCHASTIC:
        return "it draws its own random numbers, so its deals cannot come from a seed"
    if not (kind.provides_information_state_string or kind.provides_observation_string):
        return "it does not say what a seat may know"
    if kind.utility == _TYPE.Utility.IDENTICAL and kind.min_num_players > 1:
        return "all its players get the same payoff, so they cannot be ranked"
    return None


def _seats(kind: Any) -> int | list[int]:
    usual = int(_game(kind.short_name).num_players())
    if "players" not in kind.parameter_specification or usual == 1:
        return usual
    possible = range(max(kind.min_num_players, 2), min(kind.max_num_players, MOST_SEATS) + 1)
    return [usual, *(count for count in possible if count != usual)]


def _has_partners(kind: type[Rules]) -> bool:
    """OpenSpiel does not say. Partners are opposite seats of four that always score alike."""
    counts = [kind.seats] if isinstance(kind.seats, int) else kind.seats
    if 4 not in counts:
        return False
    for trial in range(_TRIAL_GAMES):
        rules = undealt(kind, f"trial {trial}", 4, {})
        rules.setup()
        while rules.asked:
            moves = list(rules.legal())
            rules.play(moves[int(rules.random() * len(moves))])
        north, east, south, west = rules.payoffs()
        if (north, east) != (south, west):
            return False
    return True
