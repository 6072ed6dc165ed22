"""The referee's side of the protocol: a question as a line of JSON, and an answer as a move."""

import json
import posixpath
from collections.abc import Sequence

from pydantic_core import to_json  # Three times as fast as `json`, and this runs at every decision.

from referee.bots.limits import Limits
from referee.bots.program import Program
from referee.errors import FoulError
from referee.game import Call, Game, Move, State
from referee.tabletop import as_json
from referee.wording import brief
from worker.runtimes.wasm.requests import Question, Terms


def entry_of(program: Program) -> str:
    """`prepare` puts the module first."""
    return next(iter(program.files))


def terms_for(program: Program, seed: int, limits: Limits) -> Terms:
    folder, name = posixpath.split(entry_of(program))
    top = f"{folder}/" if folder else ""
    files = {p.removeprefix(top): data for p, data in program.files.items() if p.startswith(top)}
    del files[name]
    rate = limits.fuel_per_second
    budgets = (
        min(int(rate * seconds), 2**62) for seconds in (limits.load_seconds, limits.game_seconds)
    )
    return Terms(name, files, seed, limits.memory_bytes, rate, *budgets)


class Questioner:
    """For one instance of a module, which keeps the history that it has been told."""

    def __init__(self, game: Game, entry: str) -> None:
        self._game, self._entry = game, entry
        self._events_told = 0
        self._legal: Sequence[Move] = ()

    def question(self, calls: list[Call], state: State) -> Question:
        """A module has no callbacks, so the only call is the one that reseeds it for a new game."""
        seed = calls[0][1][0] if calls else None
        view = state.view(state.seat)
        self._legal = self._game.legal_moves(view)
        told = as_json(view, since=0 if calls else self._events_told)
        self._events_told = len(view.history)
        line = {"asked": state.asked, "new_game": bool(calls), "view": told, "legal": self._legal}
        return seed, to_json(line)[:-1]

    def move(self, answer: object) -> Move:
        """`answer` is what followed "move ", and is hostile."""
        text = answer if isinstance(answer, str) else ""
        if text.startswith("#"):
            place = text[1:].strip()
            if (
                place.isascii()
                and place.isdigit()
                and len(place) < 10
                and int(place) < len(self._legal)
            ):
                return self._legal[int(place)]
            problem = f"the legal moves are numbered from #0 to #{len(self._legal) - 1}"
        else:
            try:
                move: Move = json.loads(text)
                return move
            except (ValueError, RecursionError):
                problem = (
                    'a move is JSON, such as "S9" with its quotes, or # and its place in legal'
                )
        raise FoulError("illegal_move", f"{self._entry}: answered {brief(text)}: {problem}")
