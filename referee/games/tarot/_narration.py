"""A deal of tarot as people are shown it: where the cards lie, what is known, and each move."""

from typing import TYPE_CHECKING

from referee.game import Fact, Move, Zone
from referee.games.tarot._cards import TRUMPS, names, of_suit
from referee.games.tarot._declarations import PASS
from referee.games.tarot._view import Bid
from referee.narration import mark_card, mark_seat, mark_term, phrase

if TYPE_CHECKING:
    from referee.games.tarot._rules import TarotState

_DOG, _HANDFUL, _SLAM = map(mark_term, ("dog", "handful", "slam"))


def mark_bid(bid: object) -> str:
    return mark_term(str(bid).replace("_", " "))


def zones(state: "TarotState") -> list[Zone]:
    everyone = range(state.players)
    return [
        *(Zone(f"seat {seat}", hand, (seat,)) for seat, hand in enumerate(state.hands)),
        Zone("dog", state.dog, everyone if state.shown_dog else ()),
        Zone("discard", state.discard, () if state.taker is None else (state.taker,)),
        Zone("trick", state.trick, everyone),
        *(Zone(f"won by seat {seat}", _won_by(state, seat), everyone) for seat in everyone),
    ]


def _won_by(state: "TarotState", seat: int) -> list[str]:
    return [card for trick in state.tricks if trick.winner == seat for card in trick.cards]


def facts(state: "TarotState") -> list[Fact]:
    public = {
        "bids": [event.bid for event in state.history[: state.players] if isinstance(event, Bid)],
        "taker": state.taker,
        "called": state.called,
        "slam": state.slam,
        "leader": state.leader,
        "last trick": state.tricks[-1] if state.tricks else None,
        "score": state.score and state.score._asdict(),
    }
    everyone = range(state.players)
    return [
        *(Fact(name, value, everyone) for name, value in public.items()),
        Fact("partner", state.partner, [seat for seat in everyone if state.knows_sides[seat]]),
    ]


def describe(state: "TarotState", move: Move) -> str:
    cards = names(map(str, move)) if isinstance(move, list) else ""
    match state.asked:
        case "bid":
            return "passes" if move == PASS else phrase("bids {}", mark_bid(move))
        case "call":
            return phrase("calls {}", mark_card(move))
        case "discard":
            return phrase("takes the {}, {}, and discards {}", _DOG, names(state.dog), cards)
        case "slam":
            return phrase("announces a {}" if move else "announces no {}", _SLAM)
        case "handful":
            shown = phrase("shows a {}: {}", _HANDFUL, cards)
            return shown if move else phrase("shows no {}", _HANDFUL)
    if len(state.trick) + 1 < state.players:
        return phrase("plays {}" if state.trick else "leads {}", mark_card(move))
    after = state.copy()
    after.apply(move)
    winner = mark_seat(after.tricks[-1].winner)
    return phrase("plays {}, and {} takes trick {}", mark_card(move), winner, state.rounds)


def describe_to_others(state: "TarotState", move: Move) -> str:
    if state.asked != "discard" or not isinstance(move, list):
        return describe(state, move)
    trumps = names(of_suit(list(map(str, move)), TRUMPS))
    showing = phrase(", showing {}", trumps) if trumps else ""
    return phrase(
        "takes the {}, {}, and discards {} cards{}", _DOG, names(state.dog), len(move), showing
    )
