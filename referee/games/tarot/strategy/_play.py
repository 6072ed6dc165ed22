"""Describes a card about to be played."""

from typing import NamedTuple

from referee.games.tarot._cards import EXCUSE, HALF_POINTS, JACK, OUDLERS, RANK, TRUMPS, of_suit
from referee.games.tarot._tricks import led_suit
from referee.games.tarot._view import Trick, View
from referee.games.tarot.strategy._common import read_card
from referee.games.tarot.strategy._counter import CardCounter


class Lead(NamedTuple):
    called_suit: int
    suit_length: int
    times_led: int
    trumps: int


class Purity(NamedTuple):
    smaller_kept: int
    greater_nonface_kept: int
    points_kept: int
    greater_kept: int


class Excuse(NamedTuple):
    excuse: int


class TrumpMaster(NamedTuple):
    master: int
    obvious: int


class PlayPoints(NamedTuple):
    half_points: int
    oudler: int


def lead(view: View, move: str) -> Lead:
    """What a lead opens. All zeros for the Excuse, and for any card but a trick's first.

    >>> earlier = Trick(leader=0, cards=("S14", "S1", "S3", "S4"), winner=0)
    >>> lead(View(asked="play", hand=("S2", "S9", "T5"), history=(earlier,)), "S2")
    Lead(called_suit=0, suit_length=2, times_led=1, trumps=0)
    """
    card = read_card("lead", view, move)
    if view.trick or card == EXCUSE:
        return Lead(0, 0, 0, 0)
    suit = card[0]
    earlier = [led_suit(event.cards) for event in view.history if type(event) is Trick]
    is_called = view.called is not None and view.called[0] == suit
    length = len(of_suit(view.hand, suit))
    return Lead(int(is_called), length, earlier.count(suit), int(suit == TRUMPS))


def purity(view: View, move: str) -> Purity:
    """The kept cards of the played suit. `points_kept` is the higher ones' half points.

    >>> purity(View(asked="play", hand=("S2", "S5", "S9", "S13", "H14")), "S5")
    Purity(smaller_kept=1, greater_nonface_kept=1, points_kept=8, greater_kept=2)
    """
    card = read_card("purity", view, move)
    suit, rank = card[0], RANK[card]
    smaller = nonface = points = greater = 0
    for kept in of_suit(view.hand, suit):
        if RANK[kept] < rank:
            smaller += 1
        elif kept != card:
            greater += 1
            points += HALF_POINTS[kept]
            nonface += suit == TRUMPS or RANK[kept] < JACK
    return Purity(smaller, nonface, points, greater)


def excuse(view: View, move: str) -> Excuse:
    """Whether the card is the Excuse.

    >>> excuse(View(asked="play", hand=("S2", "EX")), "EX")
    Excuse(excuse=1)
    """
    return Excuse(int(read_card("excuse", view, move) == EXCUSE))


def trump_master(view: View, move: str, *, counter: CardCounter | None = None) -> TrumpMaster:
    """Whether a trump cannot be beaten in this trick, and whether all higher ones are played.

    Both are 0 for any other card. Pass the view's `counter`, if you have one, to save time.

    >>> view = View(asked="play", hand=("T20", "T21"))
    >>> trump_master(view, "T20"), trump_master(view, "T21")
    (TrumpMaster(master=1, obvious=0), TrumpMaster(master=1, obvious=1))
    """
    card = read_card("trump_master", view, move)
    if card[0] != TRUMPS:
        return TrumpMaster(0, 0)
    counter, rank = counter or CardCounter(view), RANK[card]
    led = led_suit(view.trick) or TRUMPS
    beaten = any(RANK[other] > rank for other in of_suit(view.trick, TRUMPS))
    for step in range(1, view.players - len(view.trick)):
        seat = (view.you + step) % view.players
        if counter.highest_trump(seat) > rank:
            must_follow = led != TRUMPS and of_suit(counter.known(seat), led)
            beaten = beaten or not must_follow
    return TrumpMaster(int(not beaten), int(counter.count_played(TRUMPS, rank) == 21 - rank))


def play_points(view: View, move: str) -> PlayPoints:
    """The card's worth in half points, and whether it is an oudler.

    >>> play_points(View(asked="play", hand=("S13", "EX")), "EX")
    PlayPoints(half_points=9, oudler=1)
    """
    card = read_card("play_points", view, move)
    return PlayPoints(HALF_POINTS[card], int(card in OUDLERS))
