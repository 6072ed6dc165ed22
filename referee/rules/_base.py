"""The class that a game's author fills in."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, TypeVar

from referee import chance
from referee.game import Fact, Option, Zone
from referee.games._dealing import Dealer, in_random_order
from referee.rules._view import View

T = TypeVar("T")


class Rules(ABC):
    """One game in progress. The first line of a subclass's docstring sums the game up."""

    title: ClassVar[str] = ""
    version: ClassVar[int] = 1
    """Raise it when the same seed and moves would give another game."""
    seats: ClassVar[int | Sequence[int]] = 2
    """How many may play. The ladder seats the first of several."""
    partnerships: ClassVar[bool] = False
    """Whether fixed seats win and lose together."""
    options: ClassVar[Sequence[Option]] = ()

    players: int
    seat: int = 0
    """Who moves next."""
    asked: str | None = "play"
    """What that seat is asked. None ends the game."""
    round: int = 0

    # Mangled, so that they cannot collide with a subclass's own attributes.
    __seed: str
    __draws = 0
    __chosen: Mapping[str, int]

    @abstractmethod
    def setup(self) -> None:
        """Deal."""

    @abstractmethod
    def legal(self) -> Iterable[Any]:
        """Every move that `self.seat` may make: strings, numbers, or tuples of them."""

    @abstractmethod
    def play(self, move: Any) -> None:
        """Make one of the legal moves, and update `seat` and `asked`."""

    @abstractmethod
    def payoffs(self) -> Iterable[float]:
        """Each seat's result once the game is over. Higher is better."""

    @abstractmethod
    def zones(self) -> Iterable[Zone]:
        """Where every card lies, and who may see it."""

    def facts(self) -> Iterable[Fact]:
        """What else there is to know and to show."""
        return ()

    def info(self, seat: int) -> Mapping[str, Any]:
        """More for that seat's bot, which no page shows."""
        return {}

    def result_groups(self, seat: int) -> Mapping[str, str]:
        """For a finished game, a label under each heading by which this seat's results are grouped.

        "Where it loses" shows them. Give the same headings for every game, each with few labels.
        """
        return {}

    def is_secret(self, move: Any) -> bool:
        """Whether the other seats learn only that a move was made."""
        return False

    def move_name(self, move: Any) -> str:
        """A legal move in a word or two, as on a button."""
        return " ".join(map(self.move_name, move)) if isinstance(move, tuple | list) else str(move)

    def describe(self, move: Any) -> str:
        """A legal move, not yet made, as it follows the player's name: "bids 3"."""
        return f"{'plays' if self.asked == 'play' else 'chooses'} {self.move_name(move)}"

    def explain_score(self) -> Iterable[tuple[str, object]]:
        """How the payoffs came about, as lines of words and a value: ("seat 0 took", 7)."""
        return ()

    def winning_seats(self) -> Iterable[int] | None:
        """The seats of the winning side. By default, those with the highest payoff."""
        return None

    def sample(self, view: View, rng: Random) -> None:
        """In place of `setup`, set up a random game that gives the seat this view."""
        raise NotImplementedError

    @staticmethod
    def features(view: View) -> Sequence[float]:
        """The view as numbers from 0 to 1, as many for every view of one table."""
        raise NotImplementedError

    @staticmethod
    def actions(view: View) -> Sequence[Any]:
        """Every move that is ever legal at this table. An action is a place in this list."""
        raise NotImplementedError

    def option(self, name: str) -> int:
        return self.__chosen[name]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """A new list, in an order that comes from the deal's seed."""
        self.__draws += 1
        return chance.shuffled(items, self.__seed, f"draw {self.__draws}")

    def random(self) -> float:
        """A number from 0 up to 1 that comes from the deal's seed."""
        self.__draws += 1
        return (chance.derive(self.__seed, f"draw {self.__draws}", 8) >> 11) / 2**53


def undealt(kind: type[Rules], seed: str, players: int, options: Mapping[str, int]) -> Rules:
    rules = kind()
    chosen = {option.name: options.get(option.name, option.default) for option in kind.options}
    vars(rules).update(players=players, _Rules__seed=seed, _Rules__chosen=chosen)
    return rules


def deal_hidden(
    cards: Iterable[T],
    sizes: Sequence[int],
    rng: Random,
    may_hold: Callable[[int, T], bool] = lambda place, card: True,
) -> list[list[T]]:
    """Deals the cards into piles of these sizes, with every deal that fits equally likely.

    >>> deal_hidden(["S2", "H2"], [1, 1], Random(1), lambda pile, card: (pile, card) != (0, "S2"))
    [['H2'], ['S2']]
    """
    by_holders: dict[int, list[T]] = {}
    for card in cards:
        holders = sum(1 << place for place in range(len(sizes)) if may_hold(place, card))
        by_holders.setdefault(holders, []).append(card)
    piles = Dealer(by_holders, sizes).deal(rng) if sizes else []
    return [in_random_order(pile, rng) for pile in piles]
