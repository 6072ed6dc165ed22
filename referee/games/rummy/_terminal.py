"""Seven-card rummy for a person."""

from referee.errors import IllegalMoveError
from referee.game import Move
from referee.games.rummy._cards import DECK, card_name, face, names
from referee.games.rummy._melds import HAND_SIZE
from referee.games.rummy._view import EXPOSED, STOCK, Turn, View
from referee.terminal import Dialogue, words
from referee.wording import brief

_LETTERS = str.maketrans("♦♥♣♠", "DHCS")


def _spellings() -> dict[str, int]:
    cards = {}
    for card in DECK:
        name = card_name(card).translate(_LETTERS)
        letters, suit = name[:-1], name[-1]
        for written in (letters, str(face(card)), letters.replace("10", "T")):
            cards[written + suit] = cards[suit + written] = card
    return cards


_CARDS = _spellings()


def _typed(line: str) -> str:
    return "".join(words(line)).translate(_LETTERS)


class RummyDialogue(Dialogue):
    def tell(self, event: Turn, view: View) -> str:
        if event.who == view.you:
            return ""
        took = "draws from the stock" if event.choice else f"takes {card_name(event.exposed)}"
        return f"Seat {event.who} {took} and returns {card_name(event.returned)}."

    def show(self, asked: str, view: View) -> None:
        if asked == "phase0":
            self.say(f"\nRound {view.round}. The stock has {view.stock_size} cards.")
        else:
            self.say(f"You take {card_name(view.hand[HAND_SIZE])}.")
        self.say(f"By suit: {names(sorted(view.hand))}")
        self.say(f"By face: {names(sorted(view.hand, key=face))}")

    def read_move(self, asked: str, view: View) -> Move:
        if asked == "phase1":
            typed = _typed(self.ask("Return which card (such as 9c or qh)? "))
            if typed not in _CARDS:
                raise IllegalMoveError(f"{brief(typed)} is not a card; type a face and a suit")
            return _CARDS[typed]
        exposed = view.pile[-1]
        typed = _typed(self.ask(f"Take the exposed {card_name(exposed)} (e) or the stock (s)? "))
        if typed in ("S", "STOCK", "1"):
            return STOCK
        if typed in ("E", "EXPOSED", "0") or _CARDS.get(typed) == exposed:
            return EXPOSED
        raise IllegalMoveError("type e for the exposed card or s for the stock")


DIALOGUE = RummyDialogue
