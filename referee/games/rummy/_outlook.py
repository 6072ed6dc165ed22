"""Which cards are still to be had, and what a hand is worth given those.

A hand's worth is its chance of being completed before the game ends. HAZARD is the chance that the
game ends while we wait for one more card.
"""

from referee.games.rummy._cards import DECK
from referee.games.rummy._distance import ALL_WINS, WINS_WITH, WINS_WITHOUT, distance
from referee.games.rummy._melds import HAND_SIZE
from referee.games.rummy._memory import Memory
from referee.games.rummy._reading import Reading, cards_in

HAZARD = 0.07
DISCOUNT = 0.81
"""The weight of a card of the stock, relative to one that comes a round sooner."""
OFF_TURN = 0.5
"""The weight of a card that another seat is due to draw, relative to one that we are."""
RELEASED = 0.008
"""The chance that the next card on offer is a given one that an opponent holds unseen."""
DEAD = 0.006
"""Winning hands that need a card less likely than this are not counted."""

# For each distance from a win, a, b and c in: odds = a * ways ** b * longer_ways ** c.
# Fitted to `Outlook.worth` itself, by value iteration.
_ODDS = (
    (0.6193, 0.324, 0.143),
    (0.3221, 0.242, 0.041),
    (0.177, 0.233, -0.011),
    (0.0804, 0.258, -0.051),
)


def rough_worth(lacking: int, ways: int, longer_ways: int) -> float:
    """From the number of winning hands within `lacking` cards, and within one more."""
    if not lacking:
        return 1.0
    if not ways:
        return 0.0
    scale, power, longer_power = _ODDS[min(lacking, len(_ODDS)) - 1]
    odds: float = scale * ways**power * longer_ways**longer_power
    return odds / (1 + odds) / max(1, lacking - len(_ODDS) + 1)


def chances(
    memory: Memory, readings: list[Reading], unseen: int, exposed: int, choice: int
) -> list[float]:
    """For each card, the chance that it is the next on offer to us after making `choice`.

    "Next" is spread over the coming draws, the nearer counting for more.
    """
    hidden, seats = memory.hidden_stock, len(memory.seats)
    discount = DISCOUNT ** (1 / seats)
    # The pile will be the next stock, bottom first. After that, any card may come round.
    coming = memory.turned_stock + memory.pile[:-1] + [exposed] * choice
    chance = [discount ** (hidden + len(coming)) / (len(DECK) - HAND_SIZE)] * len(DECK)
    in_stock = (1 - discount**hidden) / hidden if hidden else 0.0
    for card in cards_in(unseen):
        held = min(1.0, sum([reading.holding[card] for reading in readings]))
        chance[card] += (1 - held) * in_stock + held * RELEASED
    for depth, card in enumerate(coming, hidden - choice):
        if depth >= 0:
            ours = depth % seats == seats - 1
            share = seats * (1 if ours else OFF_TURN) / (1 + (seats - 1) * OFF_TURN)
            chance[card] += share * (1 - discount) * discount**depth
    return chance


class Outlook:
    """The worth of hands made of `cards`, given each other card's chance of turning up."""

    def __init__(self, chance: list[float], cards: list[int]) -> None:
        self.live_wins = ALL_WINS
        self._live: list[tuple[float, int]] = []
        for card in DECK:
            if card in cards:
                continue
            if chance[card] < DEAD:
                self.live_wins &= WINS_WITHOUT[card]
            else:
                self._live.append((chance[card], WINS_WITH[card]))

    def worth(self, within: list[int]) -> float:
        """Looks one card ahead, and waits for just those cards that are worth keeping."""
        lacking = distance(within)
        if not lacking:
            return 1.0
        nearest, longer, longest = within[lacking : lacking + 3]
        ways, longer_ways = nearest.bit_count(), longer.bit_count()
        gains = []
        for chance, wins in self._live:
            if opened := (longer & wins).bit_count():
                if shortened := (nearest & wins).bit_count():
                    after = rough_worth(lacking - 1, shortened, ways + opened - shortened)
                else:
                    more = (longest & wins).bit_count() - opened
                    after = rough_worth(lacking, ways + opened, longer_ways + more)
                gains.append((after, chance))
        worth, won, ended = 0.0, 0.0, HAZARD
        for after, chance in sorted(gains, reverse=True):
            if after <= worth:
                break
            won, ended = won + after * chance, ended + chance
            worth = won / ended
        return worth
