"""Tarot's views in a byte for each card: whole up to the first trick, and as changes after it.

Just after a switch of process, plain loops are quicker than `map` and `itemgetter`, whose code the
processor would first have to fetch.
"""

from typing import TYPE_CHECKING

from referee.game import WHOLE_VIEW, Fields, Shorthand
from referee.games.tarot._cards import DECK, TRUMPS, of_suit
from referee.games.tarot._declarations import BIDS, PASS
from referee.games.tarot._view import Bid, Discard, Dog, Event, Play, Trick, View

if TYPE_CHECKING:
    from referee.games.tarot._rules import TarotState

_QUESTIONS = ("bid", "handful", "play")
_WORDS = (*DECK, *BIDS, *_QUESTIONS)
_CODE = {word: code for code, word in enumerate(_WORDS)}
_END_OF_RUN = len(_WORDS)
_PLAYS = [{card: Play(seat, card) for card in DECK} for seat in range(5)]


def _write(state: "TarotState", follows: bool) -> bytes | None:
    """Three bytes on the last trick, three on the legal cards, and then both tricks' cards."""
    if state.rounds < 3 and state.handful_sizes:
        return None
    if state.rounds < 2:
        return _write_whole(state.view(state.seat))
    seat, legal, players = state.seat, state.legal, state.players
    leader, last_trick, winner = state.tricks[-1]
    played = [*last_trick, *state.trick]
    if not follows or (state.called and state.called in played):  # It shows who the partner is.
        return None
    # All legal cards but the last, which may be the Excuse, lie side by side in the hand.
    start = state.hands[seat].index(legal[0])
    note = [winner, leader, players, start, start + len(legal) - 1, _CODE[legal[-1]]]
    for card in played:
        note.append(_CODE[card])
    return bytes(note)


def _read(fields: Fields, note: bytes) -> tuple[str, Fields]:
    if note[0] == WHOLE_VIEW:
        return _read_whole(note)
    you, players, hand = fields[0], fields[1], fields[2]
    gone = hand.index(DECK[note[6 + (you - note[1]) % players]])
    hand = hand[:gone] + hand[gone + 1 :]
    legal = (*hand[note[3] : note[4]], DECK[note[5]])
    trick: tuple[str, ...] = ()
    for code in note[6 + players :]:
        trick += (DECK[code],)
    return "play", (you, players, hand, "play", you, legal, *fields[6:-2], note[0], trick)


def _extend(history: tuple[Event, ...], note: bytes) -> tuple[Event, ...]:
    if note[0] == WHOLE_VIEW:
        return _whole_history(note)
    winner, leader, players = note[:3]
    cards = tuple([DECK[code] for code in note[6:]])
    own = (winner + len(cards) - leader) % players  # The seat's place in the last trick.
    return (
        *history,
        *_plays(leader + own, players, cards[own:players]),
        Trick(leader, cards[:players], winner),
        *_plays(winner, players, cards[players:]),
    )


def _plays(first: int, players: int, cards: tuple[str, ...]) -> list[Play]:
    return [_PLAYS[seat % players][card] for seat, card in enumerate(cards, first)]


def _write_whole(view: View) -> bytes | None:
    if view.asked not in _QUESTIONS or view.called or view.slam or view.leader:
        return None
    note = [WHOLE_VIEW, view.you, view.players, _CODE[view.asked]]
    bids = [event.bid for event in view.history[: view.players] if type(event) is Bid]
    for run in (bids, view.hand, view.legal, view.dog, view.discard, view.trick):
        for word in run:
            note.append(_CODE[word])
        note.append(_END_OF_RUN)
    return bytes(note)


def _runs(note: bytes) -> list[tuple[str, ...]]:
    runs = []
    run: list[str] = []
    for code in note[4:]:
        if code == _END_OF_RUN:
            runs.append(tuple(run))
            run = []
        else:
            run.append(_WORDS[code])
    return runs


def _best(bids: tuple[str, ...]) -> tuple[int | None, str | None]:
    taker = contract = None
    for seat, bid in enumerate(bids):
        if bid != PASS:
            taker, contract = seat, bid
    return taker, contract


def _read_whole(note: bytes) -> tuple[str, Fields]:
    you, players, asked = note[1], note[2], _WORDS[note[3]]
    bids, hand, legal, dog, discard, trick = _runs(note)
    sides = (*_best(bids), None, None, players < 5)
    return asked, (you, players, hand, asked, you, legal, *sides, dog, discard, False, 0, trick)


def _whole_history(note: bytes) -> tuple[Event, ...]:
    bids, _, _, dog, discard, trick = _runs(note)
    events: list[Event] = [Bid(seat, bid) for seat, bid in enumerate(bids)]
    taker, _ = _best(bids)
    if dog and taker is not None:
        events += (Dog(taker, dog), Discard(taker, tuple(of_suit(discard, TRUMPS))))
    return (*events, *_plays(0, note[2], trick))


SHORTHAND = Shorthand(View, _write, _read, _extend)
