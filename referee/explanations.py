"""What a game explains to people: how its score came about, and the move of a hint.

A built-in game's `_explanations.py` defines `score_sheet` and `describe_hint`. Any other game gets
those of `referee.defaults`, which ask its `Rules`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from referee.folders import game_module
from referee.game import Game, Move, State
from referee.narration import mark_seat, marks_of, phrase


class ScoreLine(NamedTuple):
    text: str
    value: str = ""


class ScoreSheet(NamedTuple):
    """Its texts may be marked with `referee.narration`."""

    summary: str
    lines: Sequence[ScoreLine]
    winners: Sequence[int]
    """The seats of the winning side; none after a draw."""


def explain_score(game: Game, state: State) -> dict[str, Any]:
    """The score sheet of a finished game, as JSON data."""
    sheet: ScoreSheet = game_module(game, "explanations").score_sheet(state)
    return {
        "summary": _as_json(sheet.summary),
        "lines": [_as_json(text) | {"value": value} for text, value in sheet.lines],
        "winners": list(sheet.winners),
    }


def explain_hint(game: Game, state: State, move: Move) -> dict[str, Any]:
    """A legal move as JSON data, in words that give away nothing that making it would reveal."""
    words = game_module(game, "explanations").describe_hint(state, move)
    named = Counter(mark.value for mark in marks_of(words) if mark.kind == "card")
    return _as_json(words) | {"cards": _cards_used(state, move, named) if named else []}


def _cards_used(state: State, move: Move, named: Counter[Any]) -> list[Any]:
    """Those that leave the hand, or else those that it only shows.

    The words alone will not do, since they may name a card on the table whose twin is in the hand.
    """
    later = state.copy()
    later.apply(move)
    before, after = (_hand(each, state.seat) for each in (state, later))
    gone, shown = before - after, (named & before) - (after - before)
    # More go than are named when the move ends a round, and the hands are gathered.
    return list((gone if 0 < gone.total() <= named.total() else shown).elements())


def _hand(state: State, seat: int) -> Counter[Any]:
    own = (zone for zone in state.zones() if zone.name == f"seat {seat}" and seat in zone.seen_by)
    return Counter(card for zone in own for card in zone.cards)


def _as_json(text: str) -> dict[str, Any]:
    return {"words": str(text), "marks": list(map(list, marks_of(text)))}


def best_seats(payoffs: Sequence[float]) -> list[int]:
    """
    >>> best_seats([3, -6, 3]), best_seats([0, 0])
    ([0, 2], [])
    """
    best = [seat for seat, payoff in enumerate(payoffs) if payoff == max(payoffs)]
    return best if len(best) < len(payoffs) else []


def payments(payoffs: Sequence[int]) -> Iterator[ScoreLine]:
    """Who pays whom, for payoffs that add up to zero.

    >>> [*map(tuple, payments([-20, 10, 10, 10, -10]))]  # doctest: +NORMALIZE_WHITESPACE
    [('seat 0 pays seat 1', '10'), ('seat 0 pays seat 2', '10'), ('seat 4 pays seat 3', '10')]
    """
    due = list(payoffs)
    for payer in range(len(due)):
        for payee in range(len(due)):
            if (amount := min(-due[payer], due[payee])) > 0:
                due[payer], due[payee] = due[payer] + amount, due[payee] - amount
                text = phrase("{} pays {}", mark_seat(payer), mark_seat(payee))
                yield ScoreLine(text, str(amount))


def signed(points: float) -> str:
    """
    >>> signed(20), signed(0), signed(-20)
    ('+20', '0', '\N{MINUS SIGN}20')
    """
    return f"+{points}" if points > 0 else str(points).replace("-", "\N{MINUS SIGN}")
