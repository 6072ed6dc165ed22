"""Dice rummy for a person."""

from referee.errors import IllegalMoveError
from referee.game import Move
from referee.games.dice._cards import by_rank, names
from referee.games.dice._view import Event, Roll, View
from referee.terminal import Dialogue, words
from referee.wording import brief, count

_STOP_WORDS = ("N", "NO", "NONE", "STOP", "DONE", "PASS")


def _card(word: str) -> int:
    if not (word.isdecimal() and len(word) == 3):
        raise IllegalMoveError(f"{brief(word)} is not a card; type three digits, such as 307")
    return int(word)


class DiceDialogue(Dialogue):
    def tell(self, event: Event, view: View) -> str:
        if not isinstance(event, Roll):
            return ""
        if event.dealt:
            news = f"You roll {event.roll} and are dealt {names(event.dealt)}."
        else:
            news = "You roll 1." if view.deck_size else "The deck is empty, which counts as a 1."
        return f"\nRound {event.round}. {news} The deck has {count(view.deck_size, 'card')}."

    def show(self, asked: str, view: View) -> None:
        self.say(f"By suit: {names(sorted(view.hand))}")
        self.say(f"By rank: {names(by_rank(view.hand))}")

    def read_move(self, asked: str, view: View) -> Move:
        if asked == "discard":
            cards = [_card(word) for word in words(self.ask("Discard which card? "))]
            if len(cards) != 1:
                raise IllegalMoveError("discard exactly one card")
            return cards[0]
        typed = words(self.ask("Lay down which cards (Enter to end the round)? "))
        if not typed or " ".join(typed) in _STOP_WORDS:
            return None
        return [_card(word) for word in typed]


DIALOGUE = DiceDialogue
