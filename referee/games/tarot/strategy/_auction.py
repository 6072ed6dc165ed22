"""Describes a bid or a call."""

from typing import NamedTuple

from referee.games.tarot._cards import KING, QUEEN, RANK
from referee.games.tarot._declarations import BIDS, PASS
from referee.games.tarot._view import View
from referee.games.tarot.strategy._common import ByLength, by_length, read_bid, read_call

_SPOUSE = {KING: QUEEN, QUEEN: KING}


class BidLevels(NamedTuple):
    pass_: int
    take: int
    push: int
    straightkeep: int
    doublekeep: int


class Outbid(NamedTuple):
    outbid: int


class CallMyself(NamedTuple):
    self: int


class CallMarriage(NamedTuple):
    will_own_marriage: int


def bid(view: View, move: str) -> BidLevels:
    """1 for every level up to the bid: pass, prise, garde, garde sans, garde contre.

    >>> bid(View(asked="bid"), "garde")
    BidLevels(pass_=1, take=1, push=1, straightkeep=0, doublekeep=0)
    """
    level = read_bid("bid", view, move)
    return BidLevels(*(int(step <= level) for step in range(len(BIDS))))


def outbid(view: View, move: str) -> Outbid:
    """The bid's level, from 0 for a pass to 4, minus the best so far.

    >>> after_garde = View(asked="bid", contract="garde")
    >>> outbid(after_garde, "garde_sans"), outbid(after_garde, "pass")
    (Outbid(outbid=1), Outbid(outbid=-2))
    """
    return Outbid(read_bid("outbid", view, move) - BIDS.index(view.contract or PASS))


def call_by_length(view: View, move: str) -> ByLength:
    """Which of the taker's suits is called. Among equals, S is the shortest, then H, D and C.

    >>> call_by_length(View(asked="call", hand=("S2", "S5", "H3", "D9")), "H14")
    ByLength(shortest=0, second_shortest=1, second_longest=0, longest=0)
    """
    return by_length(view.hand, [read_call("call_by_length", view, move)])


def call_myself(view: View, move: str) -> CallMyself:
    """Whether the called card is in the taker's hand. One in the dog does not count.

    >>> call_myself(View(asked="call", hand=("S14", "H3")), "S14")
    CallMyself(self=1)
    """
    return CallMyself(int(read_call("call_myself", view, move) in view.hand))


def call_marriage(view: View, move: str) -> CallMarriage:
    """Whether a king is called while holding its queen, or a queen while holding its king.

    >>> call_marriage(View(asked="call", hand=("S13", "H3")), "S14")
    CallMarriage(will_own_marriage=1)
    """
    card = read_call("call_marriage", view, move)
    spouse = _SPOUSE.get(RANK[card])
    return CallMarriage(int(spouse is not None and f"{card[0]}{spouse}" in view.hand))
