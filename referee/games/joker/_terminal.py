"""Joker rummy for a person, who types a turn one step at a time."""

from collections import Counter

from referee.errors import IllegalMoveError
from referee.game import Move
from referee.games.joker._cards import JOKER, as_held, by_suit, names, rank, without
from referee.games.joker._melds import Meld, find_additions, find_melds
from referee.games.joker._rules import describe_event
from referee.games.joker._steps import after, meld_number, step_of
from referee.games.joker._typed import parse
from referee.games.joker._view import Event, View
from referee.terminal import Dialogue, words
from referee.wording import count

_HELP = """\
  meld 9h th jh qh    lay a meld; a joker is j, or j=8h in a run and j=8 in a set
  add 0 8h 7h         add cards to meld 0
  swap 0 8h           put a card in the place of a joker of meld 0, and take the joker
  undo                take back the last line
  discard 2c          end the turn
The first letter of each word is enough."""
_READINGS_SHOWN = 6


class JokerDialogue(Dialogue):
    _helped = False

    def tell(self, event: Event, view: View) -> str:
        if event.action == "shuffle":
            return "The discards but the top one are shuffled into a new stock."
        return "" if event.who == view.you else f"Seat {event.who} {describe_event(event)}."

    def show(self, asked: str, view: View) -> None:
        if asked == "turn":
            self.say(f"You take {view.hand[-1]}.")
        else:
            self.say(f"\nRound {view.round}. The stock has {count(view.stock_size, 'card')}.")
            for seat, size in enumerate(view.hand_sizes):
                if seat != view.you:
                    opened = "has opened" if view.opened[seat] else "has not opened"
                    self.say(f"Seat {seat} holds {count(size, 'card')} and {opened}.")
            if view.pile:
                self.say(f"Pile, top last: {names(view.pile)}")
        self._show_cards(view)
        if asked == "turn" and not self._helped:
            self._helped = True
            self.say(_HELP)

    def _show_cards(self, view: View) -> None:
        for number, meld in enumerate(view.table):
            self.say(f"Meld {number}: {names(meld)}")
        self.say(f"By suit: {names(by_suit(view.hand))}")
        self.say(f"By rank: {names(sorted(by_suit(view.hand), key=rank))}")
        if not view.opened[view.you]:
            self.say(f"Your first meld must be worth at least {view.opening}.")

    def read_move(self, asked: str, view: View) -> Move:
        if asked == "start":
            return parse(self.ask("Discard which two cards (the second goes on top)? "))
        return self._read_draw(view) if asked == "draw" else self._read_turn(view)

    def _read_draw(self, view: View) -> Move:
        typed = words(self.ask(f"Take {view.pile[-1]} from the pile (p) or the stock (s)? "))
        for source in ("pile", "stock"):
            if typed in ([source.upper()], [source[0].upper()]):
                return source
        raise IllegalMoveError("type p for the top of the pile or s for the stock")

    def _read_turn(self, view: View) -> Move:
        """Refuses a bad line here, so that the steps before it stand."""
        views = [view]
        while True:
            verb, *rest = words(self.ask("Meld, add, swap, undo, discard or help? ")) or [""]
            try:
                if verb in ("D", "DISCARD"):
                    steps = views[-1].history[len(view.history) :]
                    return [[step_of(event) for event in steps], _discard(views[-1], rest)]
                if verb in ("H", "HELP", "?"):
                    self.say(_HELP)
                elif verb not in ("U", "UNDO"):
                    views.append(_after_line(views[-1], verb, rest))
                elif len(views) > 1:
                    views.pop()
                else:
                    raise IllegalMoveError("there is no step to take back")
                self._show_cards(views[-1])
            except IllegalMoveError as reason:
                self.say(f"Not allowed: {reason}. Try again.")


def _discard(view: View, typed: list[str]) -> str:
    cards = parse(names(typed))
    if len(cards) != 1:
        raise IllegalMoveError("discard one card, like: discard 2c")
    without(view.hand, cards)
    return as_held(cards[0])


def _after_line(view: View, verb: str, rest: list[str]) -> View:
    if verb in ("M", "MELD") and rest:
        return after(view, ("meld", _with_jokers_named(view, parse(names(rest)))))
    if verb not in ("A", "ADD", "S", "SWAP"):
        raise IllegalMoveError("type meld, add, swap or discard and the cards, or undo, or help")
    if len(rest) < 2 or not (rest[0].isdecimal() and len(rest[0]) < 10):
        raise IllegalMoveError(f"give a meld's number and then cards, like: {verb.lower()} 0 8h")
    number, cards = meld_number(view, int(rest[0])), parse(names(rest[1:]))
    without(view.hand, cards)
    if verb in ("A", "ADD"):
        return _after_adding(view, number, cards)
    for card in cards:
        view = after(view, ("swap", number, card))
    return view


def _after_adding(view: View, number: int, cards: list[str]) -> View:
    """The cards come in any order, so each time one that fits goes next."""
    if JOKER in cards:
        cards = _with_jokers_named(view, cards, view.table[number])
    while cards:
        steps = find_additions(map(as_held, cards), [view.table[number]], view.packs)
        card = next((card for _, _, card in steps if card in cards), cards[0])
        view = after(view, ("add", number, card))
        cards.remove(card)
    return view


def _with_jokers_named(view: View, cards: list[str], onto: Meld = ()) -> list[str]:
    """The cards with what each bare joker stands for, where only one reading makes a meld."""
    without(view.hand, cards)
    if JOKER not in cards:
        return cards
    whole = [*onto, *cards]
    stated = Counter(card for card in whole if card != JOKER)
    readings = [
        Counter(meld) - Counter(onto)
        for meld in find_melds(whole, view.packs)
        if len(meld) == len(whole) and stated <= Counter(meld)
    ]
    if len(readings) > 1:
        choices = " or ".join(names(each.elements()) for each in readings[:_READINGS_SHOWN])
        raise IllegalMoveError(f"say what each joker stands for, such as {choices}")
    if not readings:
        raise IllegalMoveError(f"{names(whole)} is not a meld, whatever a joker stands for")
    return list(readings[0].elements())


DIALOGUE = JokerDialogue
