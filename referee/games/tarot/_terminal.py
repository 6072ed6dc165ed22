"""French Tarot for a person."""

from referee.errors import IllegalMoveError
from referee.game import Move
from referee.games.tarot._cards import SUIT_NAMES, SUITS, TRUMPS, names, parse
from referee.games.tarot._declarations import HANDFUL_SIZES, largest_handful
from referee.games.tarot._scoring import TARGET
from referee.games.tarot._view import (
    Bid,
    Call,
    Discard,
    Dog,
    Event,
    Handful,
    Play,
    Score,
    Slam,
    Trick,
    View,
)
from referee.terminal import Dialogue, words
from referee.wording import count

_YES, _NO = ("Y", "YES"), ("", "N", "NO")
_SHORT_BIDS = {"p": "pass", "sans": "garde_sans", "contre": "garde_contre"}


def _who(seat: int | None, view: View) -> str:
    return f"seat {seat}{' (you)' if seat == view.you else ''}"


def _result(score: Score, view: View) -> str:
    attack = " and ".join(_who(seat, view) for seat in score.attack)
    points = f"{score.attack_half_points // 2}{'.5' * (score.attack_half_points % 2)}"
    outcome = f"made by {score.margin}" if score.margin >= 0 else f"down by {-score.margin}"
    text = (
        f"The attack, {attack}, has {points} points with {count(score.oudlers, 'oudler')} and "
        f"needs {TARGET[score.oudlers]}: the {view.contract} is {outcome}."
    )
    if score.petit:
        text += f" The {'attack' if score.petit > 0 else 'defence'} took T1 at the end."
    return text + (f" Slam bonus: {score.slam_bonus:+}." if score.slam_bonus else "")


class TarotDialogue(Dialogue):
    def tell(self, event: Event, view: View) -> str:
        match event:
            case Dog(_, cards):
                return f"The dog is {names(cards)}."
            case Trick(_, cards, winner):
                return f"The trick {' '.join(cards)} goes to {_who(winner, view)}."
            case Score():
                return _result(event, view)
            case _ if event[0] == view.you:
                return ""
            case Bid(seat, bid):
                return f"Seat {seat} {'passes' if bid == 'pass' else f'bids {bid}'}."
            case Call(seat, card):
                return f"Seat {seat} calls {card}."
            case Discard(seat, trumps):
                return f"Seat {seat} discards{f', showing {names(trumps)}' if trumps else ''}."
            case Slam(seat):
                return f"Seat {seat} announces a slam."
            case Handful(seat, cards):
                return f"Seat {seat} shows a handful: {names(cards)}."
            case Play(seat, card):
                return f"Seat {seat} plays {card}{', the called card' * (card == view.called)}."
        return ""

    def show(self, asked: str, view: View) -> None:
        if asked == "handful" and not view.legal:
            return
        self.say(f"\n{self._situation(view)}")
        for suit in (*SUITS, TRUMPS):
            cards = [c for c in view.hand if (c[0] if c[0] in SUITS else TRUMPS) == suit]
            self.say(f"  {SUIT_NAMES[suit]:<9}{names(cards) or '-'}")
        if view.trick:
            seats = [(view.leader + place) % view.players for place in range(len(view.trick))]
            plays = (f"{card} (seat {seat})" for seat, card in zip(seats, view.trick, strict=True))
            self.say(f"On the table: {', '.join(plays)}")

    def _situation(self, view: View) -> str:
        if view.asked == "bid":
            best = f"{view.contract} by seat {view.taker}" if view.contract else "none"
            return f"Best bid: {best}. 11 is a jack, 12 a knight, 13 a queen and 14 a king."
        text = f"Contract: {view.contract}{' and a slam' * view.slam} by {_who(view.taker, view)}"
        if view.partner is not None:
            text += f", with {_who(view.partner, view)}"
        elif view.called:
            text += ", alone" if view.alone else f", with whoever holds {view.called}"
        return f"{text}."

    def read_move(self, asked: str, view: View) -> Move:
        if asked == "bid":
            typed = "_".join(words(self.ask(f"Your bid ({', '.join(view.legal)})? "))).lower()
            return _SHORT_BIDS.get(typed, typed)
        if asked == "discard":
            return parse(self.ask(f"Discard {len(view.dog)} of {names(view.legal)}: "))
        if asked == "slam":
            answer = self.ask("Announce a slam (y, or Enter for no)? ").strip().upper()
            if answer not in _YES + _NO:
                raise IllegalMoveError("type y to announce a slam, or n")
            return answer in _YES
        if asked == "handful":
            return self._read_handful(view) if view.legal else None
        cards = parse(self.ask(f"{asked.capitalize()} which card ({' '.join(view.legal)})? "))
        if len(cards) != 1:
            raise IllegalMoveError(f"type one card, such as {view.legal[0]}")
        return cards[0]

    def _read_handful(self, view: View) -> Move:
        largest = largest_handful(view) or []
        sizes = " or ".join(str(n) for n in HANDFUL_SIZES[view.players] if n <= len(largest))
        line = self.ask(
            f"Show a handful of {sizes} (type its cards, y for {names(largest)}, or Enter for no)? "
        )
        answer = line.strip().upper()
        if answer in _NO:
            return None
        return largest if answer in _YES else parse(line)


DIALOGUE = TarotDialogue
