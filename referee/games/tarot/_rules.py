"""The course of a deal of French Tarot."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Self

from referee.errors import IllegalMoveError
from referee.game import Callback, Fact, Game, Move, Options, Policy, State, Zone
from referee.games._dealing import for_last_view
from referee.games.tarot import _narration
from referee.games.tarot._cards import (
    DECK,
    EXCUSE,
    PLACE,
    TRUMPS,
    checked_card,
    in_order,
    names,
    of_suit,
)
from referee.games.tarot._declarations import (
    BIDS,
    DOG_SIZE,
    PASS,
    TAKES_THE_DOG,
    checked_discard,
    checked_handful,
    deal,
    discardable,
    legal_bids,
    legal_calls,
    showable,
)
from referee.games.tarot._masks import ALL_CARDS, BIT, cards_of, mask_of
from referee.games.tarot._moves import legal_moves
from referee.games.tarot._quick_play import (
    quick_bid,
    quick_call,
    quick_cards,
    quick_discard,
)
from referee.games.tarot._sampling import Sampler
from referee.games.tarot._scoring import score, shares
from referee.games.tarot._tricks import (
    BEATS,
    MUST_FOLLOW,
    NO_CARD,
    best_card,
    broken_rule,
    opening_leads,
    playable,
    suit_to_follow,
)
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
from referee.narration import mark_card, phrase
from referee.wording import brief

_PLAYS = [[Play(seat, card) for card in DECK] for seat in range(5)]
"""Made once, since making a named tuple costs as much as the rest of a move."""
_BEATEN_BY = [frozenset(map(PLACE.__getitem__, cards_of(cards))) for cards in BEATS]
_FOLLOWING = {players: (*range(1, players), 0) for players in range(3, 6)}
_new_tuple = tuple.__new__


class TarotState(State):
    """A round is a trick. Every event is public, so all seats share one history."""

    # A copy reads slots faster than a dict of its own, and a search plays only in copies.
    __slots__ = (
        "_allowed", "_following", "_last_round", "_masks", "_shown_discard", "_suit", "asked",
        "best", "called", "contract", "discard", "dog", "handful_sizes", "hands", "history",
        "knows_sides", "leader", "partner", "players", "rounds", "score", "seat", "shown_dog",
        "slam", "taker", "trick", "tricks", "winning",
    )  # fmt: skip

    def __init__(self, hands: list[list[str]], dog: list[str], leader: int = 0) -> None:
        self.players = len(hands)
        self._following = _FOLLOWING[self.players]
        self._last_round = (len(DECK) - DOG_SIZE[self.players]) // self.players
        self.hands = [in_order(hand) for hand in hands]
        self.dog = in_order(dog)
        self.discard: list[str] = []
        self.trick: list[str] = []
        self._suit, self.best, self.winning = ALL_CARDS, NO_CARD, 0
        """The trick's suit and best card so far, as `playable` takes them, and who is winning."""
        self._masks: list[int] = []
        """The hands again, as masks. Empty until the tricks need them."""
        self.leader = leader
        self.taker: int | None = None
        self.contract: str | None = None
        self.called: str | None = None
        self.slam = False
        self.score: Score | None = None
        self.history: list[Event] = []
        self.partner: int | None = None
        self.knows_sides = [self.players < 5] * self.players
        self.shown_dog: tuple[str, ...] = ()
        self._shown_discard: tuple[str, ...] = ()
        self.tricks: list[Trick] = []
        self.handful_sizes: list[int] = []
        self.rounds = 0
        self._allowed: tuple[str, ...] = ()
        self._ask(0, "bid", legal_bids(None))

    @classmethod
    def public_part(cls, view: View) -> Self:
        """The game as every seat sees it, with empty hands. `with_cards` completes it."""
        state = cls([[] for _ in range(view.players)], [], view.leader)
        state.taker, state.contract, state.called = view.taker, view.contract, view.called
        state.slam, state.shown_dog = view.slam, view.dog
        state._shown_discard = tuple(of_suit(view.discard, TRUMPS))
        state.history, state.trick = list(view.history), list(view.trick)
        best = best_card(view.trick)
        state._suit, state.best = suit_to_follow(view.trick), PLACE[best]
        if view.trick:
            state.winning = (view.leader + view.trick.index(best)) % view.players
        for event in view.history:
            if type(event) is Trick:
                state.tricks.append(event)
            elif type(event) is Handful:
                state.handful_sizes.append(len(event.cards))
            elif type(event) is Score:
                state.score = event
        state.rounds = len(state.tricks) + (view.asked in ("handful", "play"))
        shown = [*view.dog, *view.trick, *(card for t in state.tricks for card in t.cards)]
        if view.called in shown or state.score:
            state.knows_sides = [True] * view.players
        state._ask(view.turn, view.asked, legal_bids(view.contract) if view.asked == "bid" else ())
        return state

    def with_cards(self, hands: list[list[str]], aside: list[str], played: list[list[str]]) -> Self:
        """A copy with these hands, and `aside` as its dog or its discard."""
        state, seat = self.copy(), self.seat
        state.hands = hands
        if self.shown_dog and self.asked != "discard":
            state.discard = aside
        else:
            state.dog = aside
        if self.called:
            dealt = [hand + cards for hand, cards in zip(hands, played, strict=True)]
            assert self.taker is not None
            dealt[self.taker] += state.discard
            state._find_partner(dealt)
        match self.asked:
            case "play":
                state._ask_for_card(seat)
            case "handful":
                state._ask_for_handful(seat)
            case "discard":
                state._ask(seat, "discard", discardable(state._with_dog(), len(aside)))
            case "call":
                state._ask(seat, "call", legal_calls(hands[seat]))
        return state

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        for name in self.__slots__:
            setattr(twin, name, getattr(self, name))
        twin.hands = [*map(list.copy, self.hands)]
        twin.dog, twin.discard, twin.trick = self.dog[:], self.discard[:], self.trick[:]
        twin.history, twin.tricks = self.history[:], self.tricks[:]
        twin.knows_sides, twin.handful_sizes = self.knows_sides[:], self.handful_sizes[:]
        twin._masks = self._masks[:]
        return twin

    def legal(self) -> list[Move]:
        if self.asked == "play" or self.asked == "bid":
            return [*self._allowed]
        return [None] if self.asked == "handful" and not self._allowed else super().legal()

    def play_out(self, rng: Random, policy: Policy | None = None) -> list[int]:
        if policy is not None:
            return super().play_out(rng, policy)
        # The quick policy picks among the legal moves, so `apply` would have nothing to refuse.
        while self.asked == "bid":
            self._bid(quick_bid(self.hands[self.seat], self.players, self._allowed))
        if self.asked == "call":
            self._call(quick_call(self.hands[self.seat], self._allowed))
        if self.asked == "discard":
            self._set_aside(quick_discard(self._with_dog(), self._allowed, len(self.dog)))
        if self.asked == "slam":
            self._slam(False)
        if self.asked is not None:
            self._play(quick_cards(self, self._attack()))
        return self.payoffs()

    def view(self, seat: int) -> View:
        is_taker, knows_sides = seat == self.taker, self.knows_sides[seat]
        discarding = is_taker and self.asked == "discard"
        return View(
            seat,
            self.players,
            tuple(self._with_dog() if discarding else self.hands[seat]),
            self.asked,
            self.seat,
            self._allowed if seat == self.seat else (),
            self.taker,
            self.contract,
            self.called,
            self.partner if knows_sides else None,
            knows_sides and self.partner is None,
            self.shown_dog,
            tuple(self.discard) if is_taker else self._shown_discard,
            self.slam,
            self.leader,
            tuple(self.trick),
            tuple(self.history),
        )

    def apply(self, move: Move) -> Move:
        if self.asked != "play":
            return self._declare(move)
        if not isinstance(move, str) or move not in self._allowed:
            raise IllegalMoveError(
                phrase("{}; choose from {}", self._why_illegal(move), names(self._allowed))
            )
        masks, card = self._masks or self._hand_masks(), PLACE[move]
        self.hands[self.seat].remove(move)
        masks[self.seat] ^= BIT[move]
        if self.called and move == self.called:
            self.knows_sides = [True] * self.players
        if self.best == NO_CARD:
            self._suit = MUST_FOLLOW[card]
        self._play((card,))
        if not self.trick:
            self._suit = ALL_CARDS
        if not self.tricks:
            self._ask_for_handful(self.seat)
        elif self.asked:
            hand = masks[self.seat]
            allowed = playable(hand, self._suit, self.best)
            self._allowed = tuple(self.hands[self.seat]) if allowed == hand else cards_of(allowed)
        return move

    def _declare(self, move: Move) -> Move:
        match self.asked:
            case "bid":
                return self._bid(move)
            case "handful":
                return self._handful(move)
            case "slam":
                return self._slam(move)
            case "discard":
                return self._discard(move)
            case "call":
                return self._call(move)
        raise IllegalMoveError("the game is over")

    def _ask(self, seat: int, asked: str | None, allowed: Sequence[str] = ()) -> None:
        self.seat, self.asked, self._allowed = seat, asked, tuple(allowed)

    def _bid(self, bid: Move) -> str:
        if not isinstance(bid, str) or bid not in self._allowed:
            problem = f"{brief(bid)} is not a bid"
            if bid in BIDS:
                problem = f"{bid} is too low: a bid must be higher than {self.contract}"
            raise IllegalMoveError(f"{problem}; choose from {', '.join(self._allowed)}")
        self.history.append(Bid(self.seat, bid))
        if bid != PASS:
            self.taker, self.contract = self.seat, bid
        if self.seat + 1 < self.players:
            self._ask(self.seat + 1, "bid", legal_bids(self.contract))
        elif self.taker is None:
            self._ask(self.seat, None)
        elif self.players == 5:
            self._ask(self.taker, "call", legal_calls(self.hands[self.taker]))
        else:
            self._handle_dog(self.taker)
        return bid

    def _call(self, card: Move) -> str:
        if not isinstance(card, str) or card not in self._allowed:
            raise IllegalMoveError(
                f"{brief(card)} cannot be called: call a king, or a lower court card only when "
                f"holding all those above its rank; choose from {' '.join(self._allowed)}"
            )
        self.called = card
        self.history.append(Call(self.seat, card))
        self._find_partner(self.hands)
        self._handle_dog(self.seat)
        return card

    def _find_partner(self, hands: list[list[str]]) -> None:
        for seat, hand in enumerate(hands):
            if self.called in hand:
                self.knows_sides[seat] = True
                self.partner = None if seat == self.taker else seat

    def _handle_dog(self, taker: int) -> None:
        if self.contract not in TAKES_THE_DOG:
            self._ask(taker, "slam")
            return
        self.shown_dog = tuple(self.dog)
        self.history.append(Dog(taker, self.shown_dog))
        if self.called in self.dog:
            self.knows_sides = [True] * self.players
        self._ask(taker, "discard", discardable(self._with_dog(), len(self.dog)))

    def _with_dog(self) -> list[str]:
        assert self.taker is not None
        return in_order(self.hands[self.taker] + self.dog)

    def _discard(self, move: Move) -> list[str]:
        cards = checked_discard(move, self._with_dog(), len(self.dog))
        self._set_aside(cards)
        return cards

    def _set_aside(self, cards: list[str]) -> None:
        self.hands[self.seat] = [card for card in self._with_dog() if card not in cards]
        self.dog, self.discard = [], cards[:]
        self._shown_discard = tuple(of_suit(cards, TRUMPS))
        self.history.append(Discard(self.seat, self._shown_discard))
        self._ask(self.seat, "slam")

    def _slam(self, move: Move) -> bool:
        if move is not None and not (isinstance(move, int) and move in (0, 1)):
            raise IllegalMoveError(f"a slam is True to announce it or False, not {brief(move)}")
        if move:
            self.slam, self.leader = True, self.seat
            self.history.append(Slam(self.seat))
        self.rounds = 1
        self._ask_for_handful(self.leader)
        return self.slam

    def _own_discard(self, seat: int) -> list[str]:
        return self.discard if seat == self.taker else []

    def _ask_for_handful(self, seat: int) -> None:
        # Every seat is asked, or the count of moves would tell who has that many trumps.
        cards = showable(self.hands[seat], self._own_discard(seat), self.players)
        self._ask(seat, "handful", cards)

    def _handful(self, move: Move) -> list[str] | None:
        seat, cards = self.seat, None
        hand = self.hands[seat]
        if move not in (None, [], ()):
            cards = checked_handful(move, hand, self._own_discard(seat), self.players)
            self.handful_sizes.append(len(cards))
            self.history.append(Handful(seat, tuple(cards)))
        self._ask_for_card(seat)
        return cards

    def _ask_for_card(self, seat: int) -> None:
        if self.called and not self.trick and not self.tricks:
            self._ask(seat, "play", opening_leads(self.hands[seat], self.called))
        else:
            hand = self._hand_masks()[seat]
            self._ask(seat, "play", cards_of(playable(hand, self._suit, self.best)))

    def _hand_masks(self) -> list[int]:
        self._masks = self._masks or list(map(mask_of, self.hands))
        return self._masks

    def _play(self, cards: Iterable[int]) -> None:
        """Plays legal cards in turn, each given by its place in DECK.

        It leaves the hands and the next question to `apply`, since a play-out needs neither.
        """
        history, tricks, trick = self.history, self.tricks, self.trick
        seat, leader, following = self.seat, self.leader, self._following
        for card in cards:
            trick.append(DECK[card])
            history.append(_PLAYS[seat][card])
            if card in _BEATEN_BY[self.best]:
                self.best, self.winning = card, seat
            seat = following[seat]
            if seat == leader:
                is_last = self.rounds == self._last_round
                seat = leader if is_last and self._excuse_wins(trick) else self.winning
                done = _new_tuple(Trick, (leader, tuple(trick), seat))
                tricks.append(done)
                history.append(done)
                trick.clear()
                self.leader = leader = seat
                self.best = NO_CARD
                if is_last:
                    return self._finish()
                self.rounds += 1
        self.seat = seat
        return None

    def _why_illegal(self, move: Move) -> str:
        try:
            card = checked_card(move)
        except IllegalMoveError:
            return f"{brief(move)} is not a card"
        hand = self.hands[self.seat]
        if card not in hand:
            return phrase("{} is not in the hand", mark_card(card))
        return phrase(
            "{} cannot be played: {}", mark_card(card), broken_rule(card, hand, self.trick)
        )

    def _attack(self) -> tuple[int, ...]:
        assert self.taker is not None
        return (self.taker,) if self.partner is None else (self.taker, self.partner)

    def _excuse_wins(self, last_trick: list[str]) -> bool:
        """It does when led to the last trick by a side that took all the others."""
        if last_trick[0] != EXCUSE:
            return False
        attack = self._attack()
        return len({trick.winner in attack for trick in self.tricks}) == 1

    def _finish(self) -> None:
        self.hands, self._masks = [[] for _ in self.hands], []
        assert self.contract is not None
        set_aside = self.dog + self.discard
        self.score = score(
            self.tricks, self._attack(), self.contract, set_aside, self.slam, self.handful_sizes
        )
        self.history.append(self.score)
        self.knows_sides = [True] * self.players
        self._ask(self.leader, None)

    def payoffs(self) -> list[int]:
        if self.score is None:
            return [0] * self.players
        return shares(self.score.unit, self.score.attack, self.players)

    def zones(self) -> list[Zone]:
        self._masks = []  # The caller may change the hands.
        return _narration.zones(self)

    def facts(self) -> list[Fact]:
        return _narration.facts(self)

    def result_groups(self, seat: int) -> dict[str, str]:
        if self.taker is None:
            return {"Contract": "passed out"}
        role = "taker" if seat == self.taker else "partner" if seat == self.partner else "defender"
        return {"Contract": f"{self.contract}, as {role}"}

    def describe(self, move: Move) -> str:
        return _narration.describe(self, move)

    def describe_to_others(self, move: Move) -> str:
        return _narration.describe_to_others(self, move)


def _start(seed: str, players: int, options: Options) -> TarotState:
    return TarotState(*deal(seed, players))


@for_last_view
def _analyse(view: View) -> tuple[TarotState, Sampler]:
    return TarotState.public_part(view), Sampler(view)


def _sample(view: View, rng: Random) -> TarotState:
    public, sampler = _analyse(view)
    return public.with_cards(*sampler.sample(rng), sampler.played)


GAME = Game(
    name="tarot",
    title="French Tarot",
    summary="Bid for the contract, then take enough points in tricks against the rest.",
    order=5,
    rules_version=1,
    bot_counts=range(3, 6),
    ladder_bots=4,
    callbacks=(
        Callback("bid", ("view",)),
        Callback("call", ("view",)),
        Callback("discard", ("view",)),
        Callback("play", ("view",)),
        Callback("slam", ("view",), required=False, default=False),
        Callback("handful", ("view",), required=False, default=None),
    ),
    start=_start,
    view_type=View,
    legal_moves=legal_moves,
    sample=_sample,
)
