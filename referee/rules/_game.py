"""From an author's `Rules` classes to the referee's description of the game."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

from referee.encoding import Encoding
from referee.errors import InputError
from referee.game import Callback, Game, Move, Option, Options, State
from referee.rules._base import Rules
from referee.rules._state import RulesState
from referee.rules._view import View, legal_moves, with_lists, with_tuples
from referee.seatings import PARTNERSHIP_SEATS
from referee.wording import brief

MOST_SEATS = 16
_SOLITAIRE_BOTS = range(1, 9)
_FORM_FIELDS = {"csrf_token", "game", "seat", "listed"}


def game_from(name: str, package: str, classes: Sequence[type[Rules]]) -> Game:
    """The class with the highest version is played. The others replay old records."""
    games = [_describe(name, package, kind) for kind in classes]
    *earlier, current = sorted(games, key=lambda game: game.rules_version)
    if len({game.rules_version for game in games}) < len(games):
        names = ", ".join(kind.__name__ for kind in classes)
        raise InputError(f"its classes of rules ({names}) need a different version each")
    return replace(current, earlier_versions=tuple(earlier))


def _describe(name: str, package: str, kind: type[Rules]) -> Game:
    if type(kind.version) is not int or kind.version < 1:
        raise InputError(f"version is a whole number from 1, not {brief(kind.version)}")
    seats = _seats(kind)
    solitaire = seats == [1]
    return Game(
        name=name,
        package=package,
        title=str(kind.title or name.replace("_", " ").capitalize()),
        summary=" ".join((kind.__doc__ or "").strip().partition("\n\n")[0].split()),
        rules_version=kind.version,
        bot_counts=_SOLITAIRE_BOTS if solitaire else range(min(seats), max(seats) + 1),
        ladder_bots=2 if solitaire else seats[0],
        callbacks=(Callback("act", ("view",)),),
        start=partial(_start, name, kind),
        view_type=View,
        legal_moves=legal_moves,
        lists_every_move=True,
        sample=None if kind.sample is Rules.sample else partial(_sample, name, kind),
        encoding=_encoding(kind),
        options=tuple(map(_checked, kind.options)),
        solitaire=solitaire,
        partnerships=bool(kind.partnerships),
    )


def _seats(kind: type[Rules]) -> list[int]:
    seats = list(kind.seats) if isinstance(kind.seats, list | tuple | range) else [kind.seats]
    counts = [count for count in seats if type(count) is int and 1 <= count <= MOST_SEATS]
    if not counts or counts != seats or sorted(counts) != [*range(min(counts), max(counts) + 1)]:
        raise InputError(
            f"seats is a number from 1 to {MOST_SEATS}, or several without a gap, "
            f"such as (4, 3, 5); not {brief(kind.seats)}"
        )
    if 1 in counts and len(counts) > 1:
        raise InputError("a game for one seat cannot also be for several")
    if kind.partnerships and not set(counts) & set(PARTNERSHIP_SEATS):
        raise InputError(f"partnerships need {' or '.join(map(str, PARTNERSHIP_SEATS))} seats")
    return counts


def _checked(option: Option) -> Option:
    if not isinstance(option, Option):
        raise InputError(f"options is a list of Option, and holds {brief(option)}")
    if not re.fullmatch(r"[A-Za-z]\w*", option.name) or option.name in _FORM_FIELDS:
        raise InputError(f"an option cannot be named {brief(option.name)}")
    if not isinstance(option.allowed, range) or option.default not in option.allowed:
        raise InputError(f"the option {option.name} needs a range that holds its default")
    label = option.label or option.name.replace("_", " ").capitalize()
    # So that an option can be added later without changing the digest of any old record.
    return option._replace(label=label, omits_default=True)


def _encoding(kind: type[Rules]) -> Encoding | None:
    if (kind.features is Rules.features) != (kind.actions is Rules.actions):
        raise InputError("define both features and actions, or neither")
    if kind.features is Rules.features:
        return None

    def moves(view: View) -> dict[int, Move]:
        legal, actions = set(view.legal), enumerate(map(with_tuples, kind.actions(view)))
        return {action: with_lists(move) for action, move in actions if move in legal}

    return Encoding(kind.version, kind.features, lambda v: len(kind.actions(v)), moves, with_tuples)


def _start(name: str, kind: type[Rules], seed: str, seats: int, options: Options) -> State:
    return RulesState(name).deal(kind, seed, seats, options)


def _sample(name: str, kind: type[Rules], view: View, rng: Random) -> State:
    return RulesState(name).sample(kind, view, rng)
