"""From one move to the next, a view changes by the cards given up and those dealt, a byte each."""

from typing import TYPE_CHECKING

from referee.game import Fields, Shorthand
from referee.games.dice._cards import make_deck
from referee.games.dice._view import Discard, Event, Meld, Roll, View

if TYPE_CHECKING:
    from referee.games.dice._rules import DiceState

_MOST_RANKS = 63
"""With more, a card does not fit in a byte."""
_CARDS = (0, *make_deck(_MOST_RANKS))
_PLACE = {card: place for place, card in enumerate(_CARDS)}


def _write(state: "DiceState", follows: bool) -> bytes | None:
    """Two zeros and the meld; or else the roll, the discard or a zero, and the cards dealt."""
    if not follows or state.ranks > _MOST_RANKS:
        return None
    before, last = state.history[-2], state.history[-1]
    if type(last) is Meld:
        note, cards = [0, 0], last.cards
    else:
        assert type(last) is Roll  # A discard is always followed by one.
        note, cards = [last.roll, _PLACE[before.card] if type(before) is Discard else 0], last.dealt
    for card in cards:
        note.append(_PLACE[card])
    return bytes(note)


def _read(fields: Fields, note: bytes) -> tuple[str, Fields]:
    you, round_, roll, ranks, hand, deck_size = fields
    hand = list(hand)
    if note[1]:
        hand.remove(_CARDS[note[1]])
    if note[0]:
        round_, roll, deck_size = round_ + 1, note[0], deck_size - len(note) + 2
        for place in note[2:]:
            hand.append(_CARDS[place])
    else:
        for place in note[2:]:
            hand.remove(_CARDS[place])
    return "meld" if roll > 1 else "discard", (you, round_, roll, ranks, tuple(hand), deck_size)


def _extend(history: tuple[Event, ...], note: bytes) -> tuple[Event, ...]:
    round_, cards = history[-1].round, tuple([_CARDS[place] for place in note[2:]])
    if note[1]:
        history += (Discard(round_, _CARDS[note[1]]),)
    return (*history, Roll(round_ + 1, note[0], cards) if note[0] else Meld(round_, cards))


SHORTHAND = Shorthand(View, _write, _read, _extend)
