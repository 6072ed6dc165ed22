"""Any game for a person: the zones and facts as text, and the legal moves by name or number."""

from referee.errors import IllegalMoveError
from referee.game import Move
from referee.rules._view import Event, View, with_lists
from referee.terminal import Dialogue, words
from referee.wording import brief, count


class PlainDialogue(Dialogue):
    def tell(self, event: Event, view: View) -> str:
        if event.seat == view.you:
            return ""
        move = "hidden" if event.move is None else with_lists(event.move)
        return f"Seat {event.seat}, {event.asked}: {move}"

    def show(self, asked: str, view: View) -> None:
        self.say("")
        for name, cards in view.zones.items():
            if cards:
                shown = count(len(cards), "card") if None in cards else " ".join(cards)
                self.say(f"{'Your hand' if name == f'seat {view.you}' else name}: {shown}")
        for name, value in view.facts.items():
            self.say(f"{name}: {with_lists(value)}")
        self.say("  ".join(f"#{at} {name}" for at, name in enumerate(view.names, 1)))

    def read_move(self, asked: str, view: View) -> Move:
        typed = words(self.ask(f"{asked.capitalize()} (a name, or # and a number)? "))
        for at, (name, move) in enumerate(zip(view.names, view.legal, strict=True), 1):
            if typed in (words(name), [f"#{at}"]):
                chosen: Move = with_lists(move)
                return chosen
        raise IllegalMoveError(f"{brief(' '.join(typed))} is none of the moves listed")


DIALOGUE = PlainDialogue
