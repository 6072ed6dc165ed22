"""Scores a deal from a book or a club, by playing it through the rules that referee a match."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from referee.errors import IllegalMoveError
from referee.games.tarot._cards import DECK, checked_cards, parse
from referee.games.tarot._declarations import BIDS, DOG_SIZE, PASS, TAKES_THE_DOG, voids_the_deal
from referee.games.tarot._rules import TarotState
from referee.games.tarot._tricks import best_card
from referee.wording import brief

_PLAYERS = 4
_TRICKS = (len(DECK) - DOG_SIZE[_PLAYERS]) // _PLAYERS


def score_deal(
    *,
    taker: int,
    contract: str,
    leader: int,
    tricks: Sequence[Sequence[str]],
    set_aside: Sequence[str],
    slam: bool = False,
    handfuls: Mapping[int, Sequence[str]] | None = None,
) -> int:
    """What each defender pays for a four-player deal. Raises ValueError if it is impossible.

    Each trick lists its cards from its leader on, and `leader` leads the first. `set_aside` is the
    discard, or the unseen dog. `slam` says that one was announced. Cards are lists or texts.

    Here the taker leads trumps from the top, and takes every trick. The defence keeps the Excuse,
    so 87 points against 41 give (25 + 46) × 2 + 200:

    >>> plain = [f"{suit}{rank}" for suit in "SHDC" for rank in range(1, 15)]
    >>> others = ["T1", "T2", "T3", "EX", *plain[6:]]
    >>> tricks = [[f"T{21 - n}", *others[3 * n : 3 * n + 3]] for n in range(18)]
    >>> tricks[0][1:], tricks[1][1:] = ["T1", "T3", "S7"], ["T2", "S8", "EX"]
    >>> score_deal(taker=0, contract="garde", leader=0, tricks=tricks, set_aside=plain[:6])
    342
    """
    handfuls = {} if handfuls is None else handfuls
    _check_terms(taker, contract, leader, slam, handfuls)
    aside = _cards(set_aside, "set_aside", DOG_SIZE[_PLAYERS])
    played = _read_tricks(tricks, aside)
    hands = _hands(played, leader)
    for seat, hand in enumerate(hands):
        # A taker's lone T1 may have come from the dog.
        if voids_the_deal(hand) and not (seat == taker and contract in TAKES_THE_DOG):
            raise IllegalMoveError(f"the deal is void: T1 is the only trump of seat {seat}")

    state = TarotState(hands, aside, leader)
    for seat in range(_PLAYERS):
        state.apply(contract if seat == taker else PASS)
    if state.asked == "discard":
        with _errors_at("set_aside"):
            state.apply(aside)
    state.apply(slam)
    for number, trick in enumerate(played, 1):
        for card in trick:
            if state.asked == "handful":
                with _errors_at(f"the handful of seat {state.seat}"):
                    state.apply(_cards(handfuls.get(state.seat, ()), "a handful"))
            with _errors_at(f"trick {number}, seat {state.seat}"):
                state.apply(card)
    assert state.score is not None
    return state.score.unit


def _check_terms(taker: int, contract: str, leader: int, slam: bool, handfuls: object) -> None:
    if not isinstance(handfuls, Mapping):
        raise IllegalMoveError(f"handfuls maps seats to cards, and is not {brief(handfuls)}")
    seats = [("taker", taker), ("leader", leader), *(("a key of handfuls", s) for s in handfuls)]
    for name, seat in seats:
        if type(seat) is not int or seat not in range(_PLAYERS):
            raise IllegalMoveError(f"{name} is a seat from 0 to 3, not {brief(seat)}")
    if contract not in BIDS[1:]:
        raise IllegalMoveError(f"contract is one of {', '.join(BIDS[1:])}, not {brief(contract)}")
    if not isinstance(slam, bool):
        raise IllegalMoveError(f"slam is True or False, not {brief(slam)}")
    if slam and leader != taker:
        raise IllegalMoveError(f"trick 1: a taker who announces a slam leads, not seat {leader}")


def _read_tricks(tricks: object, aside: list[str]) -> list[list[str]]:
    if not isinstance(tricks, list | tuple):
        raise IllegalMoveError(f"tricks is a list of {_TRICKS} tricks, not {brief(tricks)}")
    places = dict.fromkeys(aside, "set_aside")
    played = []
    for number, written in enumerate(tricks[:_TRICKS], 1):
        with _errors_at(f"trick {number}"):
            played.append(_cards(written, "a trick", _PLAYERS))
            for card in played[-1]:
                if card in places:
                    raise IllegalMoveError(f"{card} is also in {places[card]}")
                places[card] = f"trick {number}"
    if len(tricks) != _TRICKS:
        problem = "missing" if len(tricks) < _TRICKS else "one too many"
        raise IllegalMoveError(
            f"trick {len(played) + 1} is {problem}: a deal has {_TRICKS} tricks, not {len(tricks)}"
        )
    return played


def _hands(tricks: list[list[str]], leader: int) -> list[list[str]]:
    hands: list[list[str]] = [[] for _ in range(_PLAYERS)]
    for trick in tricks:
        for place, card in enumerate(trick):
            hands[(leader + place) % _PLAYERS].append(card)
        leader += trick.index(best_card(trick))
    return hands


def _cards(written: object, what: str, size: int | None = None) -> list[str]:
    cards = checked_cards(parse(written) if isinstance(written, str) else written, what)
    if size is not None and len(cards) != size:
        raise IllegalMoveError(f"{what} is {size} cards, not {len(cards)}")
    return cards


@contextmanager
def _errors_at(place: str) -> Iterator[None]:
    try:
        yield
    except IllegalMoveError as reason:
        raise IllegalMoveError(f"{place}: {reason}") from None
