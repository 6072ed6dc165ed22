"""From finished tricks to payoffs. Cards are counted in half points, to avoid fractions."""

from collections.abc import Iterable, Sequence

from referee.games.tarot._cards import EXCUSE, HALF_POINTS, OUDLERS, PETIT
from referee.games.tarot._declarations import HANDFUL_SIZES
from referee.games.tarot._view import Score, Trick

MULTIPLIER = {"prise": 1, "garde": 2, "garde_sans": 4, "garde_contre": 6}
TARGET = (56, 51, 41, 36)
"""The points that the taker needs, by the number of oudlers."""
CONTRACT_POINTS = 25
_HANDFUL_BONUS = (20, 30, 40)
PETIT_BONUS = 10
_SLAM_BONUS = 200
_OUDLERS = frozenset(OUDLERS)
_ALL_HALF_POINTS = sum(HALF_POINTS.values())


def score(
    tricks: Sequence[Trick],
    attack: tuple[int, ...],
    contract: str,
    set_aside: Sequence[str],
    announced: bool,
    handfuls: Iterable[int],
) -> Score:
    """`handfuls` holds the size of each one shown."""
    players = len(tricks[0].cards)
    pile = [] if contract == "garde_contre" else list(set_aside)
    attack_won, owed = [], 0
    last = tricks[-1]
    excuse_wins = last.cards[0] == EXCUSE and last.winner == last.leader
    for trick in tricks:
        cards, wins = trick.cards, trick.winner in attack
        attack_won.append(wins)
        if wins:
            pile += cards
        if EXCUSE in cards and not (trick is last and excuse_wins):
            owns = (trick.leader + cards.index(EXCUSE)) % players in attack
            if wins:
                pile.remove(EXCUSE)
            if owns != (trick is last):  # In the last trick it changes side.
                pile.append(EXCUSE)
            if trick is not last:
                owed = wins - owns
    won = sum([HALF_POINTS[card] for card in pile]) + owed
    lost = _ALL_HALF_POINTS - won
    oudlers = len(_OUDLERS.intersection(pile))
    margin = margin_of(won, oudlers)
    at_the_end = last.cards + tricks[-2].cards if excuse_wins else last.cards
    petit = (1 if last.winner in attack else -1) if PETIT in at_the_end else 0
    slam = slam_bonus(attack_won, announced)
    shown = sum(handful_bonus(size, players) for size in handfuls)
    unit = unit_score(contract, margin, shown, petit, slam)
    return Score(attack, won, lost, oudlers, margin, petit, slam, unit)


def margin_of(half_points: int, oudlers: int) -> int:
    """An odd half point goes to the winning side, so this rounds away from zero."""
    above = half_points - 2 * TARGET[oudlers]
    return (above + 1) // 2 if above >= 0 else above // 2


def handful_bonus(size: int, players: int) -> int:
    return _HANDFUL_BONUS[HANDFUL_SIZES[players].index(size)]


def slam_bonus(attack_won: Sequence[bool], announced: bool) -> int:
    if all(attack_won):
        return 2 * _SLAM_BONUS if announced else _SLAM_BONUS
    return -_SLAM_BONUS if announced or not any(attack_won) else 0


def unit_score(contract: str, margin: int, handfuls: int, petit: int, slam: int) -> int:
    multiplier = MULTIPLIER[contract]
    stake = (CONTRACT_POINTS + abs(margin)) * multiplier + handfuls
    return (stake if margin >= 0 else -stake) + petit * PETIT_BONUS * multiplier + slam


def shares(unit: int, attack: Sequence[int], players: int) -> list[int]:
    """Each defender pays the unit, a partner gets it, and the taker gets the rest."""
    payoffs = [unit if seat in attack else -unit for seat in range(players)]
    payoffs[attack[0]] -= sum(payoffs)
    return payoffs
