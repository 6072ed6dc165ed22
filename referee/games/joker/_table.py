"""Joker rummy at a table: shows a turn's steps so far, and what the chosen cards can do next."""

from typing import Any

from referee.errors import IllegalMoveError, InputError
from referee.game import State
from referee.games.joker._cards import JOKER, RANKS, as_held, checked_card, without
from referee.games.joker._melds import SHORTEST, Step, find_melds
from referee.games.joker._rules import JokerState
from referee.games.joker._steps import after, legal_steps
from referee.games.joker._view import View
from referee.narration import marks_of, phrase
from referee.tabletop import Tabletop, position


class JokerTabletop(Tabletop):
    def review(self, state: State, seat: int, draft: Any) -> dict[str, Any]:
        """A draft is [the steps so far, the chosen cards]."""
        assert isinstance(state, JokerState)
        view = state.view(seat)
        match draft:
            case [[*steps], [*cards]]:
                for step in steps:
                    view = after(view, step)
                chosen = sorted(map(checked_card, cards))
            case _:
                raise InputError("a draft is [steps, cards]")
        without(view.hand, chosen)
        choices = [step for step in legal_steps(view) if _cards_of(step) == chosen]
        state.hands[seat][:], state.table, state.opened = view.hand, view.table, view.opened
        problem = None if choices else _why_no_meld(view, chosen)
        return {
            "position": position(state, seat),
            "choices": choices,
            "problem": problem,
            "marks": marks_of(problem),
        }


def _cards_of(step: Step) -> list[str]:
    return sorted(map(as_held, step[1] if step[0] == "meld" else step[2:]))


def _why_no_meld(view: View, cards: list[str]) -> str | None:
    if not SHORTEST <= len(cards) <= len(RANKS):
        return None
    whole = [meld for meld in find_melds(cards, view.packs) if len(meld) == len(cards)]
    if not whole and JOKER in cards:
        return "these cards make no run and no set, whatever a joker stands for"
    try:
        after(view, ["meld", whole[-1] if whole else cards])
    except IllegalMoveError as reason:
        return phrase("{}", reason)
    return None


TABLETOP = JokerTabletop()
