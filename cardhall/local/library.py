"""`cardhall.play` and `cardhall.duel`."""

import json
import os
import secrets
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from cardhall.local.duels import play_duel
from cardhall.local.records import check_writable, save_record
from cardhall.local.results import DEFAULT_DEALS, foul_reports, match_as_json
from cardhall.local.seating import HUMAN, Seating, bot_name, check_params_read, require_linux
from referee.bots.messages import MAX_LEVEL
from referee.duel import DuelTerms, Role
from referee.errors import InputError
from referee.folders import anchor_of
from referee.game import Game
from referee.games import get_game
from referee.match import Match
from referee.records.record import Record
from referee.stats.sequential import DEFAULT_CAP

Bot: TypeAlias = str | os.PathLike[str]

_in_process = threading.Lock()
"""A trusted bot swaps the process's streams and modules, so only one match can run at a time."""


def play(
    game: str,
    bots: Sequence[Bot],
    *,
    seed: str | int | None = None,
    deals: int = DEFAULT_DEALS,
    params: Mapping[str, object] | None = None,
    options: Mapping[str, object] | None = None,
    debug: int = 1,
    record: str | os.PathLike[str] | None = None,
    trusted: bool = False,
) -> dict[str, Any]:
    """Play a match, and return what `cardhall play --json` prints. `params` go to the first bot.

    >>> result = play("rummy", ["house:greedy", "house:random"], seed="7", deals=3)
    >>> result["bots"][0]["share"]
    1.0
    """
    if isinstance(bots, str | os.PathLike):
        raise InputError(f'bots is a list, such as ["{bots}", "house:random"]')
    rules, names = get_game(game), list(map(_argument, bots))
    if _whole("debug", debug) not in range(1, MAX_LEVEL + 1):
        raise InputError(f"debug is a level from 1 to {MAX_LEVEL}, not {debug}")
    terms = (_seed(seed), _whole("deals", deals), rules.read_options(options or {}))
    match, path = Match(rules, len(names), *terms), None if record is None else Path(record)
    if path:
        check_writable(path)
    with _seating(rules, trusted) as seating:
        players = [
            seating.seat(name, debug, params=None if number else _as_typed(params))
            for number, name in enumerate(names)
        ]
        results = seating.play(match, players, cores=_cores())
    played = Record(match, list(map(bot_name, names)), results)
    if path:
        save_record(played, path)
    check_params_read(names[0], players[0], results)
    return match_as_json(played, players, foul_reports(played, names, path))


def duel(
    game: str,
    new: Bot,
    old: Bot,
    *,
    seed: str | int | None = None,
    cap: int = DEFAULT_CAP,
    params: Mapping[str, object] | None = None,
    options: Mapping[str, object] | None = None,
    fill: Bot | None = None,
    by: str = "deals",
) -> dict[str, Any]:
    """Find out whether `new` is better, and return what `cardhall duel --json` prints."""
    require_linux()
    rules = get_game(game)
    terms = DuelTerms(rules, _seed(seed), rules.read_options(options or {}), _whole("cap", cap), by)
    fill = anchor_of(rules) if fill is None else fill
    bots: dict[Role, str] = {"new": _argument(new), "old": _argument(old), "house": _argument(fill)}
    with _seating(rules, trusted=False) as seating:
        return play_duel(terms, bots, _as_typed(params), seating, _cores())


@contextmanager
def _seating(game: Game, trusted: bool) -> Iterator[Seating]:
    if trusted or sys.platform != "linux":
        with _in_process:
            yield Seating(game, None, trusted)
        return
    from cardhall.local.pool import POOL

    with POOL.borrow(game.name) as fork_servers:
        yield Seating(game, fork_servers)


def _cores() -> int | None:
    """A caller that uses threads is already spreading its work, and is not safe to fork."""
    return None if threading.current_thread() is threading.main_thread() else 1


def _argument(bot: object) -> str:
    if not isinstance(bot, str | os.PathLike):
        raise InputError(f"a bot is a path or a house bot's name, not a {type(bot).__name__}")
    if bot == HUMAN:
        raise InputError("a person can play only through the command: cardhall play")
    return str(os.fspath(bot))


def _seed(seed: str | int | None) -> str:
    return secrets.token_hex(6) if seed is None else str(seed)


def _whole(name: str, value: Any) -> int:
    if not hasattr(value, "__index__"):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    return int(value)


def _as_typed(params: Mapping[str, object] | None) -> dict[str, str]:
    """As they would follow --param. NumPy's numbers and arrays count as plain ones."""
    typed = {}
    for name, value in (params or {}).items():
        try:
            typed[name] = (
                value if isinstance(value, str) else json.dumps(value, default=lambda v: v.tolist())
            )
        except (AttributeError, TypeError, ValueError):
            raise InputError(
                f"the parameter {name} must be a number, a string, or a list or dict of those"
            ) from None
    return typed
