"""Kuhn poker, the smallest game of bluffing. This one file is the whole game."""

from referee.rules import Fact, Rules, Zone

DECK = ["S11", "S12", "S13"]


class Kuhn(Rules):
    """Each player antes 1 and gets one of three cards. Bet on it, or bluff."""

    title = "Kuhn poker"

    def setup(self):
        first, second, spare = self.shuffled(DECK)
        self.hands, self.stock = [[first], [second]], [spare]
        self.bets, self.winner, self.shown = [1, 1], None, False
        self.asked = "bet"

    def legal(self):
        return ["check", "bet"] if self.bets == [1, 1] else ["fold", "call"]

    def play(self, move):
        other = 1 - self.seat
        self.bets[self.seat] += move in ("bet", "call")
        if move == "fold":
            self.winner, self.asked = other, None
        elif move == "call" or (move == "check" and self.seat == 1):
            self.winner = int(self.hands[1] > self.hands[0])
            self.shown, self.asked = True, None
        else:
            self.seat = other

    def describe(self, move):
        return f"{move}s"

    def payoffs(self):
        stake = self.bets[1 - self.winner]
        return [stake if seat == self.winner else -stake for seat in (0, 1)]

    def zones(self):
        for seat, hand in enumerate(self.hands):
            yield Zone(f"seat {seat}", hand, seen_by=[0, 1] if self.shown else [seat])
        yield Zone("stock", self.stock, seen_by=[])

    def facts(self):
        for seat, bet in enumerate(self.bets):
            yield Fact(f"seat {seat} stake", bet, seen_by=[0, 1])
