"""A match as plain data for the replay viewer, which holds no rules.

A game is a list of frames: one for the deal, then one for each move. A frame has only those of
these keys whose value has changed:

    turn    the seat that moves next
    round   the round in progress
    zones   by name, [start, how many cards leave from there, the cards that come], or None
            for a zone that is gone
    seen    by a zone's name, the seats that may know its cards
    facts   by name, [value, the seats that may know it]

and these, if there is something to tell:

    words   the move, for the seat that made it and for someone who sees all
    others  the move for the other seats, if they saw less
    chance  what chance then gave the seat to move, which the position already shows
    marks   for each of those three that names cards or seats, its marks (referee/narration.py)
"""

from typing import Any, TypeAlias

from referee.chance import deal_seed
from referee.explanations import explain_score
from referee.game import State
from referee.match import Match, PlayedGame
from referee.narration import marks_of, remove_prefix
from referee.records.record import Record
from referee.records.replay import positions

Data: TypeAlias = dict[str, Any]


def outline(record: Record) -> Data:
    """What the viewer needs of a match, whichever game it shows."""
    match = record.match
    return {
        "game": match.game.name,
        "deals": match.deals,
        "bots": record.bots,
        "seatings": [match.seating(rotation) for rotation in match.rotations()],
        "fouls": sorted({(foul.deal, foul.rotation) for foul in record.results.fouls}),
    }


def game_frames(record: Record, deal: int, rotation: int, played: PlayedGame | None) -> Data:
    """One game. It has no frames if a foul kept it from being played, and no score if cut short."""
    frames, score = _frames(record.match, played) if played else ([], None)
    return {
        "deal": deal,
        "rotation": rotation,
        "seed": deal_seed(record.match.seed, deal),
        "payoffs": played.payoffs if played else None,
        "fouls": [
            {"bot": foul.bot, "kind": foul.kind, "stage": foul.stage}
            for foul in record.results.fouls
            if (foul.deal, foul.rotation) == (deal, rotation)
        ],
        "frames": frames,
        "score": score,
    }


def _frames(match: Match, played: PlayedGame) -> tuple[list[Data], Data | None]:
    frames: list[Data] = []
    tracker = _ChangeTracker()
    texts: dict[str, str] = {}  # Of the move that led to the position.
    for state, move in positions(match, played):
        if chance := state.describe_chance():
            texts["chance"] = chance
        marks = {
            key: list(map(list, marks_of(text))) for key, text in texts.items() if marks_of(text)
        }
        frames.append(tracker.changes(state) | texts | ({"marks": marks} if marks else {}))
        if len(frames) <= len(played.moves):
            words = remove_prefix(state.describe(move), f"{chance}, then ")
            others = state.describe_to_others(move)
            texts = {"words": words} if others == words else {"words": words, "others": others}
    return frames, None if state.asked else explain_score(match.game, state)


class _ChangeTracker:
    """Gives what differs between a position and the one that it was given before."""

    def __init__(self) -> None:
        self._last: dict[str, Data] = {"progress": {}, "zones": {}, "seen": {}, "facts": {}}

    def changes(self, state: State) -> Data:
        zones, before = state.zones(), self._last["zones"]
        moved = self._changed("zones", {zone.name: zone.cards[:] for zone in zones})
        seen = self._changed("seen", {zone.name: zone.seen_by for zone in zones})
        facts: Data = {fact.name: [fact.value, list(fact.seen_by)] for fact in state.facts()}
        facts = {name: [None, []] for name in self._last["facts"]} | facts  # Some may be gone.
        parts = {
            "zones": {name: _splice(before.get(name, []), cards) for name, cards in moved.items()}
            | {name: None for name in before if name not in self._last["zones"]},
            "seen": {name: list(seats) for name, seats in seen.items()},
            "facts": self._changed("facts", facts),
        }
        progress = self._changed("progress", {"turn": state.seat, "round": state.rounds})
        return progress | {key: part for key, part in parts.items() if part}

    def _changed(self, part: str, now: Data) -> Data:
        last, self._last[part] = self._last[part], now
        return {name: value for name, value in now.items() if last.get(name) != value}


def _splice(before: list[Any], after: list[Any]) -> list[Any]:
    """
    >>> _splice([5, 6, 7, 8], [5, 9, 8]), _splice([5], [5, 5])
    ([1, 2, 9], [1, 0, 5])
    """
    start, end, shorter = 0, 0, min(len(before), len(after))
    while start < shorter and before[start] == after[start]:
        start += 1
    while start + end < shorter and before[-1 - end] == after[-1 - end]:
        end += 1
    return [start, len(before) - start - end, *after[start : len(after) - end]]
