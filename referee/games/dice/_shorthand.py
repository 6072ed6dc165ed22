"""From one move to the next, a view changes by the cards given up and those dealt, a byte each."""

from typing import TYPE_CHECKING, Any

from referee.game import Shorthand
from referee.games.dice._cards import make_deck
from referee.games.dice._view import Discard, Meld, Roll

if TYPE_CHECKING:
    from referee.games.dice._rules import DiceState

_MOST_RANKS = 63
"""With more, a card does not fit in a byte."""
_CARDS = (0, *make_deck(_MOST_RANKS))
_PLACE = {card: place for place, card in enumerate(_CARDS)}
_event = tuple.__new__


def _write(state: "DiceState") -> bytes | None:
    """Two zeros and the meld; or else the roll, the discard or a zero, and the cards dealt."""
    if state.ranks > _MOST_RANKS:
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


def _read(fields: tuple[Any, ...], note: bytes) -> tuple[str, tuple[Any, ...]]:
    you, round_, roll, ranks, hand, deck_size, history = fields
    hand, cards = list(hand), []
    for place in note[2:]:
        cards.append(_CARDS[place])
    if discard := _CARDS[note[1]]:
        hand.remove(discard)
        history += (_event(Discard, (round_, discard)),)
    if note[0]:
        round_, roll, deck_size = round_ + 1, note[0], deck_size - len(cards)
        hand += cards
        history += (_event(Roll, (round_, roll, tuple(cards))),)
    else:
        for card in cards:
            hand.remove(card)
        history += (_event(Meld, (round_, tuple(cards))),)
    asked = "meld" if roll > 1 else "discard"
    return asked, (you, round_, roll, ranks, tuple(hand), deck_size, history)


SHORTHAND = Shorthand(_write, _read)
