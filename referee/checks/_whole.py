"""Checks a game at each of its tables, and against its golden records."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from random import Random
from typing import Any

from referee.checks._positions import CheckError, Trial
from referee.errors import RecordError
from referee.folders import game_file
from referee.game import Game, Move, Options, State
from referee.loop import play_match
from referee.match import Match
from referee.player import Player
from referee.records.record import Record
from referee.records.replay import load, narrate, positions
from referee.seatings import PARTNERSHIP_SEATS

MOVES = 2000
"""About this many are checked at the ladder's table, and a tenth as many at each other."""
_ENOUGH_TO_JUDGE = 20


def check_game(game: Game, moves: int = MOVES) -> int:
    """Gives the number of games that it played. Raises CheckError."""
    played = 0
    for number, (seats, options) in enumerate(tables(game)):
        left, results = moves // 10 if number else moves, []
        for deal in count():
            trial = Trial(game, f"check-{deal}", seats, options)
            made = trial.play(sensibly=deal % 2 == 0)
            results.append(trial.check(made))
            if (left := left - max(len(made), 5)) <= 0:
                break
        if number == 0:
            _check_ranking(game, results)
        played += len(results)
    _check_record(game)
    _check_golden_records(game)
    return played


def tables(game: Game) -> Iterator[tuple[int, Options]]:
    """The ladder's table first, then every other number of seats and the ends of every option."""
    counts = list(dict.fromkeys(map(game.seats_for, [game.ladder_bots, *game.bot_counts])))
    for seats in counts:
        yield seats, {}
    for option in game.options:
        for value in sorted({option.allowed[0], option.allowed[-1]} - {option.default}):
            yield max(counts), {option.name: value}


def _check_ranking(game: Game, results: list[list[Any]]) -> None:
    if game.solitaire or len(results) < _ENOUGH_TO_JUDGE:
        return
    alike = Counter(tuple(payoffs[seat] for payoffs in results) for seat in range(len(results[0])))
    # Random play may never get past a draw, but payoffs that vary and never differ are no accident.
    together = [size for payoffs, size in alike.items() if size > 1 and len(set(payoffs)) > 1]
    where = f"in all {len(results)} games from seed check-0 on"
    if together and len(alike) == 1:
        raise CheckError(f"every seat got the same payoff {where}, so bots cannot be ranked")
    if together and game.ladder_bots in PARTNERSHIP_SEATS and not game.partnerships:
        raise CheckError(f"some seats got the same payoff {where}; set partnerships = True")


class _AnyMove(Player):
    def __init__(self) -> None:
        self._rng = Random(0)

    def move(self, state: State) -> Move:
        return state.quick_move(self._rng)


def _check_record(game: Game) -> None:
    match = Match(game, game.ladder_bots, "check-0", 1, rotated=False)
    players = [_AnyMove() for _ in range(match.bot_count)]
    record = Record(match, ["random"] * match.bot_count, play_match(match, players))
    try:
        load(record.dump())
    except RecordError as error:
        raise CheckError(f"the record of seed check-0 does not replay: {error}") from None


def _check_golden_records(game: Game) -> None:
    for path in sorted(game_file(game, "golden").glob("*.json")):
        try:
            record = load(path.read_bytes())
        except RecordError as error:
            raise CheckError(
                f"golden/{path.name} no longer replays, so the rules have changed while their "
                f"version has not: {error}"
            ) from None
        story = path.with_suffix(".txt")
        if story.exists() and story.read_text(encoding="utf-8") != playthrough(record):
            raise CheckError(f"golden/{path.name} is no longer told as in {story.name}")


def playthrough(record: Record) -> str:
    match, lines = record.match, []
    for game in record.results.games:
        lines.append(f"# deal {game.deal}, rotation {game.rotation}")
        for zone in next(positions(match, game))[0].zones():
            lines.append(f"{zone.name}: {' '.join(map(match.game.card_name, zone.cards))}".strip())
        lines += [f"seat {seat} {words}" for seat, words in narrate(match, game)]
        lines.append(f"payoffs {game.payoffs} after {game.rounds} rounds")
    return "\n".join(lines) + "\n"
