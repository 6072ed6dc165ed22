"""The job that looks for copied code among a contest's entries."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any

from sqlalchemy.orm import Session

from ladder.contests.entries import standing_entries
from ladder.similarity.comparisons import next_pending, store_comparison, texts_of
from ladder.storage.database import Database
from referee.errors import InputError
from referee.folders import house_bots
from referee.game import Game
from referee.games import get_game
from sandbox.host.checkpoints import checkpoint
from worker.runtimes.registry import RUNTIMES

_MOST_PAIRS = 200


def compare_entries(database: Database) -> Callable[[Session], None]:
    with database.read() as session:
        if (contest := next_pending(session)) is None:
            return lambda session: None
        bots = sorted(standing_entries(session, contest).values(), key=lambda bot: bot.name)
        sides: list[tuple[str, int | None]] = [(bot.name, bot.id) for bot in bots]
        sides += [(f"house:{name}", None) for name in house_bots(get_game(contest.game))]

    def texts(place: int) -> Mapping[str, str]:
        checkpoint()
        with database.read() as session:
            return texts_of(session, contest, *sides[place])

    pairs = ranked_pairs(get_game(contest.game), sides, texts)
    ids = sorted(bot.id for bot in bots)
    return partial(store_comparison, contest_id=contest.id, bot_ids=ids, pairs=pairs)


def ranked_pairs(
    game: Game, sides: Sequence[tuple[str, int | None]], texts: Callable[[int], Mapping[str, str]]
) -> list[dict[str, Any]]:
    """`sides` are names and ids, the house bots last."""
    from worker.similarity import closest_pairs, matching_lines, runs_of  # Pygments is large.

    given = {run for files in _starters(game) for run in runs_of(files)}
    programs = [runs_of(texts(place)).keys() - given for place in range(len(sides))]
    # Only the listed programs are read again for their lines, which would take much memory.
    placed = cache(lambda place: runs_of(texts(place)))
    entries, pairs = sum(bot_id is not None for _, bot_id in sides), []
    for score, first, second in closest_pairs(programs, _MOST_PAIRS, entries):
        shared = programs[first] & programs[second]
        shown = [
            {"name": sides[at][0], "bot": sides[at][1], "lines": matching_lines(placed(at), shared)}
            for at in (first, second)
        ]
        pairs.append({"score": round(score, 3), "sides": shown})
    return pairs


def _starters(game: Game) -> Iterator[dict[str, str]]:
    for runtime in RUNTIMES.values():
        for write in (runtime.starter, runtime.search_starter):
            with suppress(InputError):  # Not every game has one in every language.
                name = f"bot{runtime.suffix}"
                yield {name: write(game, name).decode()}
