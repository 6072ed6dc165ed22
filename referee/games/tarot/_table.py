"""Tarot at a table. It hides who is asked for a handful, which would show who has the trumps."""

from dataclasses import replace

from referee.game import Move, State
from referee.games.tarot._declarations import PASS
from referee.games.tarot._rules import TarotState
from referee.games.tarot._view import View
from referee.tabletop import Tabletop


class TarotTabletop(Tabletop):
    def only_answers(self, state: State) -> list[Move]:
        assert isinstance(state, TarotState)
        if state.asked == "handful" and not state.view(state.seat).legal:
            return [None]
        return [PASS] if state.asked == "bid" and state.view(state.seat).legal == (PASS,) else []

    def is_silent(self, state: State, move: Move) -> bool:
        return state.asked == "handful" and not move

    def view(self, state: State, seat: int) -> View:
        assert isinstance(state, TarotState)
        view = state.view(seat)
        hidden = view.asked == "handful" and seat != state.seat
        return replace(view, asked="play") if hidden else view


TABLETOP = TarotTabletop()
