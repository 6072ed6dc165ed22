"""The course of a deal of French Tarot."""

from referee.errors import IllegalMoveError
from referee.game import Callback, Fact, Game, Move, Options, State, Zone
from referee.games.tarot._cards import EXCUSE, TRUMPS, checked_card, in_order, names, of_suit
from referee.games.tarot._declarations import (
    BIDS,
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
from referee.games.tarot._scoring import score, shares
from referee.games.tarot._tricks import best_card, broken_rule, opening_leads, playable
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
from referee.narration import mark_card, mark_seat, phrase
from referee.wording import brief


class TarotState(State):
    """A round is a trick. Every event is public, so all seats share one history."""

    def __init__(self, hands: list[list[str]], dog: list[str], leader: int = 0) -> None:
        self.players = len(hands)
        self.hands = [in_order(hand) for hand in hands]
        self.dog = in_order(dog)
        self.discard: list[str] = []
        self.trick: list[str] = []
        self.won: list[list[str]] = [[] for _ in hands]
        self.leader = leader
        self.taker: int | None = None
        self.contract: str | None = None
        self.called: str | None = None
        self.slam = False
        self.score: Score | None = None
        self.history: tuple[Event, ...] = ()
        self._partner: int | None = None
        self._knows_sides = [self.players < 5] * self.players
        self._shown_dog: tuple[str, ...] = ()
        self._shown_discard: tuple[str, ...] = ()
        self.tricks: list[Trick] = []
        self.handful_sizes: list[int] = []
        self.rounds = 0
        self._ask(0, "bid", legal_bids(None))

    def view(self, seat: int) -> View:
        is_taker, knows_sides = seat == self.taker, self._knows_sides[seat]
        discarding = is_taker and self.asked == "discard"
        return View(
            seat,
            self.players,
            tuple(self._with_dog() if discarding else self.hands[seat]),
            self.asked,
            self.seat,
            self.legal if seat == self.seat else (),
            self.taker,
            self.contract,
            self.called,
            self._partner if knows_sides else None,
            knows_sides and self._partner is None,
            self._shown_dog,
            tuple(self.discard) if is_taker else self._shown_discard,
            self.slam,
            self.leader,
            tuple(self.trick),
            self.history,
        )

    def apply(self, move: Move) -> Move:
        match self.asked:
            case "play":
                return self._play(move)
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

    def _ask(self, seat: int, asked: str | None, legal: list[str] | tuple[str, ...] = ()) -> None:
        self.seat, self.asked, self.legal = seat, asked, tuple(legal)

    def _bid(self, bid: Move) -> str:
        if not isinstance(bid, str) or bid not in self.legal:
            problem = f"{brief(bid)} is not a bid"
            if bid in BIDS:
                problem = f"{bid} is too low: a bid must be higher than {self.contract}"
            raise IllegalMoveError(f"{problem}; choose from {', '.join(self.legal)}")
        self.history += (Bid(self.seat, bid),)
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
        if not isinstance(card, str) or card not in self.legal:
            raise IllegalMoveError(
                f"{brief(card)} cannot be called: call a king, or a lower court card only when "
                f"holding all those above its rank; choose from {' '.join(self.legal)}"
            )
        self.called = card
        self.history += (Call(self.seat, card),)
        for seat, hand in enumerate(self.hands):
            if card in hand:
                self._knows_sides[seat] = True
                self._partner = None if seat == self.taker else seat
        self._handle_dog(self.seat)
        return card

    def _handle_dog(self, taker: int) -> None:
        if self.contract not in TAKES_THE_DOG:
            self._ask(taker, "slam")
            return
        self._shown_dog = tuple(self.dog)
        self.history += (Dog(taker, self._shown_dog),)
        if self.called in self.dog:
            self._knows_sides = [True] * self.players
        self._ask(taker, "discard", discardable(self._with_dog(), len(self.dog)))

    def _with_dog(self) -> list[str]:
        assert self.taker is not None
        return in_order(self.hands[self.taker] + self.dog)

    def _discard(self, move: Move) -> list[str]:
        held = self._with_dog()
        cards = checked_discard(move, held, len(self.dog))
        self.hands[self.seat] = [card for card in held if card not in cards]
        self.dog, self.discard = [], cards[:]
        self._shown_discard = tuple(of_suit(cards, TRUMPS))
        self.history += (Discard(self.seat, self._shown_discard),)
        self._ask(self.seat, "slam")
        return cards

    def _slam(self, move: Move) -> bool:
        if move is not None and not (isinstance(move, int) and move in (0, 1)):
            raise IllegalMoveError(f"a slam is True to announce it or False, not {brief(move)}")
        if move:
            self.slam, self.leader = True, self.seat
            self.history += (Slam(self.seat),)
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
            self.history += (Handful(seat, tuple(cards)),)
        if self.called and not self.trick:
            self._ask(seat, "play", opening_leads(hand, self.called))
        else:
            self._ask(seat, "play", playable(hand, self.trick))
        return cards

    def _play(self, card: Move) -> str:
        seat, trick = self.seat, self.trick
        if not isinstance(card, str) or card not in self.legal:
            raise IllegalMoveError(
                phrase("{}; choose from {}", self._why_illegal(card), names(self.legal))
            )
        self.hands[seat].remove(card)
        trick.append(card)
        self.history += (Play(seat, card),)
        if card == self.called:
            self._knows_sides = [True] * self.players
        following = (seat + 1) % self.players
        if following == self.leader:
            self._close_trick()
        elif self.tricks:
            self._ask(following, "play", playable(self.hands[following], trick))
        else:
            self._ask_for_handful(following)
        return card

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
        return (self.taker,) if self._partner is None else (self.taker, self._partner)

    def _winner(self, cards: list[str]) -> int:
        if cards[0] == EXCUSE and not self.hands[self.leader]:
            attack = self._attack()
            if len({trick.winner in attack for trick in self.tricks}) == 1:
                return self.leader
        return (self.leader + cards.index(best_card(cards))) % self.players

    def _close_trick(self) -> None:
        winner = self._winner(self.trick)
        trick = Trick(self.leader, tuple(self.trick), winner)
        self.tricks.append(trick)
        self.history += (trick,)
        self.won[winner] += self.trick
        self.trick, self.leader = [], winner
        if self.hands[winner]:
            self.rounds += 1
            self._ask(winner, "play", self.hands[winner])
            return
        assert self.contract is not None
        set_aside = self.dog + self.discard
        self.score = score(
            self.tricks, self._attack(), self.contract, set_aside, self.slam, self.handful_sizes
        )
        self.history += (self.score,)
        self._knows_sides = [True] * self.players
        self._ask(winner, None)

    def payoffs(self) -> list[int]:
        if self.score is None:
            return [0] * self.players
        return shares(self.score.unit, self.score.attack, self.players)

    def zones(self) -> list[Zone]:
        everyone = range(self.players)
        return [
            *(Zone(f"seat {seat}", hand, (seat,)) for seat, hand in enumerate(self.hands)),
            Zone("dog", self.dog, everyone if self._shown_dog else ()),
            Zone("discard", self.discard, () if self.taker is None else (self.taker,)),
            Zone("trick", self.trick, everyone),
            *(Zone(f"won by seat {seat}", won, everyone) for seat, won in enumerate(self.won)),
        ]

    def facts(self) -> list[Fact]:
        public = {
            "bids": [event.bid for event in self.history[: self.players] if isinstance(event, Bid)],
            "taker": self.taker,
            "called": self.called,
            "slam": self.slam,
            "leader": self.leader,
            "last trick": self.tricks[-1] if self.tricks else None,
            "score": self.score and self.score._asdict(),
        }
        everyone = range(self.players)
        return [
            *(Fact(name, value, everyone) for name, value in public.items()),
            Fact("partner", self._partner, [seat for seat in everyone if self._knows_sides[seat]]),
        ]

    def describe_to_others(self, move: Move) -> str:
        if self.asked != "discard" or not isinstance(move, list):
            return self.describe(move)
        trumps = names(of_suit(list(map(str, move)), TRUMPS))
        showing = phrase(", showing {}", trumps) if trumps else ""
        return phrase(
            "takes the dog, {}, and discards {} cards{}", names(self.dog), len(move), showing
        )

    def describe(self, move: Move) -> str:
        cards = names(map(str, move)) if isinstance(move, list) else ""
        match self.asked:
            case "bid":
                return "passes" if move == PASS else f"bids {move}"
            case "call":
                return phrase("calls {}", mark_card(move))
            case "discard":
                return phrase("takes the dog, {}, and discards {}", names(self.dog), cards)
            case "slam":
                return "announces a slam" if move else "announces no slam"
            case "handful":
                return phrase("shows a handful: {}", cards) if move else "shows no handful"
        if len(self.trick) + 1 < self.players:
            return phrase("plays {}" if self.trick else "leads {}", mark_card(move))
        winner = mark_seat(self._winner([*self.trick, str(move)]))
        return phrase("plays {}, and {} takes trick {}", mark_card(move), winner, self.rounds)


def _start(seed: str, players: int, options: Options) -> TarotState:
    return TarotState(*deal(seed, players))


GAME = Game(
    name="tarot",
    title="French Tarot",
    summary="Bid for the contract, then take enough points in tricks against the rest.",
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
)
