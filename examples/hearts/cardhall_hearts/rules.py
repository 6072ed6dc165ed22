"""One deal of hearts for four."""

from collections.abc import Iterator
from random import Random

from referee.rules import Fact, Rules, View, Zone, deal_hidden

__all__ = ["DECK", "QUEEN", "points", "rank"]

DECK = [f"{suit}{number}" for suit in "CDHS" for number in range(2, 15)]
QUEEN = "S12"
SEATS = range(4)
PASSES = ("none", "left", "across", "right")


def rank(card: str) -> int:
    """From 2 to 14, the ace."""
    return int(card[1:])


def points(card: str) -> int:
    return 13 if card == QUEEN else int(card[0] == "H")


class Hearts(Rules):
    """Take no hearts and avoid the queen of spades, or else take them all."""

    title = "Hearts"
    seats = 4

    def setup(self) -> None:
        deck = self.shuffled(DECK)
        self.hands = [deck[seat::4] for seat in SEATS]
        self.offset = self.shuffled(SEATS)[0]
        self.passed: list[list[str]] = [[] for _ in SEATS]
        self.trick: list[str] = []
        self.played: list[str] = []
        self.taken = [0] * 4
        self.asked = "pass"
        if not self.offset:
            self.begin_tricks()

    def begin_tricks(self) -> None:
        for seat in SEATS:
            self.hands[(seat + self.offset) % 4] += self.passed[seat]
        self.passed = [[] for _ in SEATS]
        self.seat = next(seat for seat in SEATS if "C2" in self.hands[seat])
        self.asked, self.round = "play", 1

    def legal(self) -> list[str]:
        hand = self.hands[self.seat]
        if self.asked == "pass":
            return hand
        if self.trick:
            following = [card for card in hand if card[0] == self.trick[0][0]]
            harmless = [card for card in hand if self.round == 1 and not points(card)]
            return following or harmless or hand
        if self.round == 1:
            return ["C2"]
        return [card for card in hand if card[0] != "H" or any(self.taken)] or hand

    def is_secret(self, move: str) -> bool:
        return self.asked == "pass"

    def describe(self, move: str) -> str:
        return f"passes {move}" if self.asked == "pass" else f"plays {move}"

    def play(self, move: str) -> None:
        self.hands[self.seat].remove(move)
        if self.asked == "pass":
            self.passed[self.seat].append(move)
            if len(self.passed[3]) == 3:
                self.begin_tricks()
            elif len(self.passed[self.seat]) == 3:
                self.seat += 1
            return
        self.trick.append(move)
        self.seat = (self.seat + 1) % 4
        if len(self.trick) == 4:
            best = max((card for card in self.trick if card[0] == self.trick[0][0]), key=rank)
            self.seat = (self.seat + self.trick.index(best)) % 4
            self.taken[self.seat] += sum(map(points, self.trick))
            self.trick, self.played = [], self.played + self.trick
            self.asked, self.round = ("play", self.round + 1) if self.round < 13 else (None, 13)

    def payoffs(self) -> list[int]:
        if 26 in self.taken:  # Shooting the moon gives the others the points.
            return [taken - 26 for taken in self.taken]
        return [-taken for taken in self.taken]

    def zones(self) -> Iterator[Zone]:
        for seat in SEATS:
            yield Zone(f"seat {seat}", self.hands[seat], [seat])
            yield Zone(f"seat {seat} passes", self.passed[seat], [seat])
        yield Zone("played", self.played, SEATS)
        yield Zone("trick", self.trick, SEATS)

    def facts(self) -> Iterator[Fact]:
        yield Fact("pass", PASSES[self.offset], SEATS)
        for seat in SEATS:
            yield Fact(f"seat {seat} points", self.taken[seat], SEATS)

    def sample(self, view: View, rng: Random) -> None:
        self.offset = PASSES.index(view.facts["pass"])
        self.taken = [view.facts[f"seat {seat} points"] for seat in SEATS]
        self.trick, self.played = list(view.zones["trick"]), list(view.zones["played"])
        possible = {name: set(DECK) for name, cards in view.zones.items() if None in cards}
        gifts = {event.move for event in view.history if event.asked == "pass"}
        for name, cards in possible.items():
            if name != f"seat {(view.you + self.offset) % 4}":
                cards -= gifts
        plays = [event for event in view.history if event.asked == "play"]
        for at, (seat, _, card) in enumerate(plays):
            cards, led = possible.get(f"seat {seat}", set()), plays[at - at % 4].move[0]
            if card[0] != led:
                cards -= {each for each in DECK if each[0] == led}
            if at < 4 and points(card):
                cards -= {each for each in DECK if not points(each)}
            if at % 4 == 0 and led == "H" and not any(points(e.move) for e in plays[:at]):
                cards -= {each for each in DECK if each[0] != "H"}
        if view.asked == "play" and not plays:  # Whoever leads has the two of clubs.
            for name in possible.keys() - {f"seat {view.turn}"}:
                possible[name].discard("C2")
        seen = {card for cards in view.zones.values() for card in cards}
        names, unseen = list(possible), [card for card in DECK if card not in seen]
        sizes = [len(view.zones[name]) for name in names]
        dealt = deal_hidden(unseen, sizes, rng, lambda at, card: card in possible[names[at]])
        zones = {**view.zones, **dict(zip(names, dealt, strict=True))}
        self.hands = [list(zones[f"seat {seat}"]) for seat in SEATS]
        self.passed = [list(zones[f"seat {seat} passes"]) for seat in SEATS]
