"""What a game supplies: a description (`Game`) and a state machine (`State`)."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self, TypeAlias

from referee.errors import InputError
from referee.games import NAMES, get_game
from referee.wording import brief

if TYPE_CHECKING:
    from referee.encoding import Encoding

Move: TypeAlias = "bool | int | float | str | Sequence[Move] | None"
Options: TypeAlias = Mapping[str, int]
Call: TypeAlias = tuple[str, tuple[Any, ...]]
"""A callback's name and its arguments."""
Policy: TypeAlias = Callable[[Any], Move]
"""Gives the move for the view of the seat to move."""


class View(Protocol):
    """All that one seat may know: a dataclass with slots, made afresh, of immutable values."""

    @property
    def you(self) -> int: ...

    @property
    def asked(self) -> str | None:
        """The question that the seat to move is being asked; None once the game is over."""

    @property
    def hand(self) -> tuple[Any, ...]: ...

    @property
    def history(self) -> tuple[Any, ...]:
        """Named tuples, only ever added to, so that just the new end is sent."""


class Zone(NamedTuple):
    """A place where cards lie."""

    name: str
    cards: list[Any]
    """The state's own list and not a copy: the tests swap hidden cards through it."""
    seen_by: Collection[int]
    """The seats that may know which cards these are."""


class Fact(NamedTuple):
    """Something that a table's drawing shows besides where the cards lie."""

    name: str
    value: Any
    """JSON data that is never changed afterwards."""
    seen_by: Collection[int]


class State(ABC):
    """One game in progress: the referee's, or a world that a bot sampled from its view."""

    seat: int
    """Who moves next."""
    asked: str | None
    """The callback that gives the next move; None once the game is over."""
    rounds: int
    """The round in progress, or the last one played."""

    @abstractmethod
    def view(self, seat: int) -> View:
        """What `seat` may know, at any moment."""

    @abstractmethod
    def apply(self, move: Move) -> Move:
        """Make the asked move and return it as a record keeps it: JSON data, with lists.

        `move` is any plain data. Raises IllegalMoveError, and then has changed nothing.
        """

    @abstractmethod
    def payoffs(self) -> list[int]:
        """Each seat's result, once the game is over. Higher is better."""

    @abstractmethod
    def zones(self) -> list[Zone]:
        """Where every card lies. Each is in exactly one zone."""

    @abstractmethod
    def describe(self, move: Move) -> str:
        """A legal move, not yet applied, told to someone who sees all: "returns 9♣".

        Pages draw the cards that are marked with `referee.narration`, here and in the next two.
        """

    def legal(self) -> list[Move]:
        """The game's `legal_moves` for the seat to move. Override it only for speed."""
        view = self.view(self.seat)
        return game_of(view).legal_moves(view)

    def copy(self) -> Self:
        """The same game, sharing nothing that can change. Override it only for speed."""
        return deepcopy(self)

    def quick_move(self, rng: Random) -> Move:
        """The move that `play_out` makes by default. Override it if random play is senseless."""
        return rng.choice(self.legal())

    def play_out(self, rng: Random, policy: Policy | None = None) -> list[int]:
        """Play this game to its end, and give the payoffs."""
        while self.asked is not None:
            self.apply(self.quick_move(rng) if policy is None else policy(self.view(self.seat)))
        return self.payoffs()

    def _shallow_copy(self) -> Self:
        """The start of a quick `copy`, which must then replace each list."""
        twin = object.__new__(type(self))
        # Python 3.11 reads attributes slowly from a dict that `.copy()` made of an instance's.
        twin.__dict__ = {**self.__dict__}
        return twin

    def describe_to_others(self, move: Move) -> str:
        """The same move as the other seats saw it: "draws from the stock"."""
        return "moves"

    def describe_chance(self) -> str:
        """What chance gave the seat to move since the last move, such as "rolls 1"; mostly nothing.

        `describe` opens with these words and ", then ".
        """
        return ""

    def facts(self) -> list[Fact]:
        """What a drawing shows besides the zones."""
        return []

    def result_groups(self, seat: int) -> dict[str, str]:
        """For a finished game, a label under each heading by which this seat's results are grouped.

        "Where it loses" shows them. Give the same headings for every game, each with few labels.
        """
        return {}

    def opening_hand(self, seat: int) -> tuple[Any, ...]:
        """The hand for `newgame`. Override it if more is dealt before the first move."""
        return self.view(seat).hand

    def arguments(self) -> tuple[Any, ...]:
        """The arguments of the asked callback."""
        return (self.view(self.seat),)

    def observations(self, seat: int, since: int) -> list[Call]:
        """The calls that only inform `seat`, leaving out the first `since`.

        Collected before each of the seat's moves and at the end of the game.
        """
        return []


class Callback(NamedTuple):
    """A function that a bot defines."""

    name: str
    parameters: tuple[str, ...]
    required: bool = True
    default: Move = None
    """The move of a bot that leaves an optional callback out."""
    observes: bool = False
    """Called through `State.observations`; what it returns is ignored."""

    def __str__(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"


LIFECYCLE = (
    Callback("powerup", ("you",), required=False),
    Callback("newgame", ("you", "hand"), required=False),
    Callback("shutdown", ("you",), required=False),
)

SWITCH_WORDS = {"true": 1, "yes": 1, "on": 1, "1": 1, "false": 0, "no": 0, "off": 0, "0": 0}


class Option(NamedTuple):
    """A whole number within a range or, when its default is a bool, a switch."""

    name: str
    default: int
    allowed: range = range(2)
    question: str = ""
    """Asked of a person in the terminal when the option was not given."""
    label: str = ""
    """Its label on a web form."""
    omits_default: bool = False
    """Whether records leave it out when it has its default, as those older than it do."""

    def chosen(self, options: Options) -> int:
        return options.get(self.name, self.default)

    def read(self, value: object) -> int:
        text = str(value).strip().lower()
        if isinstance(self.default, bool):
            if text not in SWITCH_WORDS:
                raise InputError(f"the option {self.name} is true or false, not {text[:40]!r}")
            return bool(SWITCH_WORDS[text])
        digits = text.removeprefix("-")
        if not (digits.isdecimal() and len(text) < 10 and int(text) in self.allowed):
            raise InputError(
                f"the option {self.name} is a whole number from {self.allowed[0]} "
                f"to {self.allowed[-1]}, not {text[:40]!r}"
            )
        return int(text)


@dataclass(frozen=True)
class Game:
    """A game's description. `referee.folders` finds the rest of what its folder holds."""

    name: str
    title: str
    summary: str
    rules_version: int
    """Goes up when the same seed and moves would give another game."""
    bot_counts: range
    ladder_bots: int
    callbacks: tuple[Callback, ...]
    start: Callable[[str, int, Options], State]
    """Takes the deal's seed, the number of seats and the options from `read_options`."""
    view_type: type
    """The class of its views. `game_of` knows them by it, or by their field `game`."""
    legal_moves: Callable[[Any], list[Move]]
    """The moves of a view's seat, as a record keeps them; none if it is not that seat's turn.

    Where there are too many to list, a varied few, with a winning one if there is any.
    """
    sample: Callable[[Any, Random], State] | None = None
    """A random game that gives the seat this view. A game that has this can be searched."""
    encoding: "Encoding | None" = None
    """Unless it is in the folder's `_encoding.py`, which loads only when it is needed."""
    card_name: Callable[[Any], str] = str
    options: tuple[Option, ...] = ()
    solitaire: bool = False
    """Each bot plays each deal alone, in seat 0."""
    partnerships: bool = False
    """Fixed seats win and lose together, so each deal is played with every choice of partners."""
    lists_every_move: bool = False
    """Whether `legal_moves` is always complete."""
    order: int = 100
    """Its place in the site's lists. Equal games stand in the order that they were found."""
    package: str = ""
    """The module of its folder; by default `referee.games.NAME`."""
    earlier_versions: "tuple[Game, ...]" = ()
    """The game as it was under each lower `rules_version`, so that old records still replay."""

    def under_rules(self, version: int) -> "Game":
        """The game as a record of that version was played. Raises InputError."""
        for game in (self, *self.earlier_versions):
            if game.rules_version == version:
                return game
        raise InputError(
            f"it follows version {version} of the {self.name} rules, "
            f"and this Cardhall has version {self.rules_version}"
        )

    def __post_init__(self) -> None:
        object.__setattr__(self, "package", self.package or f"referee.games.{self.name}")
        if not hasattr(self.view_type, "game"):
            _GAMES_BY_VIEW[self.view_type] = self

    def seats_for(self, bots: int) -> int:
        return 1 if self.solitaire else bots

    @property
    def seats_in_words(self) -> str:
        fewest, most = self.bot_counts[0], self.bot_counts[-1]
        return f"{fewest} to {most}" if fewest < most else str(most)

    def check_bot_count(self, count: int) -> None:
        if count not in self.bot_counts:
            raise InputError(
                f"{self.name} seats {self.seats_in_words} bots, "
                f"but {count} {'was' if count == 1 else 'were'} given"
            )

    def read_options(self, given: Mapping[str, object]) -> dict[str, int]:
        """Every option of the game, with defaults for those not given, as a record keeps them."""
        names = [option.name for option in self.options]
        for name in given:
            if name not in names:
                offered = f"its options are: {', '.join(names)}" if names else "it has none"
                raise InputError(f"{self.name} has no option {name[:40]!r}; {offered}")
        values = {o: o.read(given.get(o.name, o.default)) for o in self.options}
        return {o.name: v for o, v in values.items() if not (o.omits_default and v == o.default)}


_GAMES_BY_VIEW: dict[type, Game] = {}


def game_of(view: object) -> Game:
    if type(view) not in _GAMES_BY_VIEW:
        if isinstance(name := getattr(view, "game", None), str):
            return get_game(name)
        for name in NAMES:  # A view that was built by hand may come before its game is loaded.
            get_game(name)
        if type(view) not in _GAMES_BY_VIEW:
            raise InputError(f"expected the view that a bot is given, not {brief(view)}")
    return _GAMES_BY_VIEW[type(view)]


def house_rule(name: str, default: int, label: str, allowed: range = range(2)) -> Option:
    """An option that came after its game's first records."""
    return Option(name, default, allowed, label=label, omits_default=True)
