"""Rebuilds a match from its record, with no bot, through the loop that played it."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any

from referee.chance import deal_seed
from referee.errors import FoulError, FoulKind, IllegalMoveError, RecordError
from referee.game import Move, State
from referee.loop import OnGames, play_match
from referee.match import Foul, Match, PlayedGame, Stage
from referee.player import Player, Sitting
from referee.records.record import Record, parse


class Script:
    """A record's moves and fouls, by the game they belong to."""

    def __init__(self, record: Record) -> None:
        self._match, fouls = record.match, record.results.fouls
        self.moves = {(game.deal, game.rotation): game.moves for game in record.results.games}
        self.reached = {*self.moves, *((foul.deal, foul.rotation) for foul in fouls)}
        self._fouls = {self._key(foul, foul.bot, foul.stage): foul.kind for foul in fouls}

    def foul(self, sitting: Sitting, bot: int, stage: Stage) -> FoulKind | None:
        return self._fouls.get(self._key(sitting, bot, stage))

    def _key(self, where: Sitting | Foul, bot: int, stage: Stage) -> tuple[object, ...]:
        # A shutdown belongs to its leg, whichever deal that ended on.
        span = self._match.block_of(where.deal) if stage == "shutdown" else where.deal
        return span, where.rotation, bot, stage


class RecordedPlayer(Player):
    """Makes one bot's recorded moves and commits its recorded fouls."""

    def __init__(self, script: Script, bot: int) -> None:
        self._script = script
        self._bot = bot

    def start(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._foul_if_recorded("powerup")

    def begin_game(self, sitting: Sitting, state: State) -> None:
        self._sitting = sitting
        moves = self._script.moves.get((sitting.deal, sitting.rotation))
        if moves is None:
            raise RecordError(f"the record is cut or altered: {place(sitting)} is missing")
        self._moves = moves

    def move(self, state: State) -> Move:
        made = len(self._sitting.moves)
        if made < len(self._moves):
            return self._moves[made]
        self._foul_if_recorded("game")
        raise RecordError(
            f"the record is cut or altered: {place(self._sitting)} stops after {made} moves, "
            "before the game is over"
        )

    def refuse(self, state: State, move: Move, reason: IllegalMoveError) -> None:
        raise RecordError(
            f"the record was altered: move {len(self._sitting.moves) + 1} of "
            f"{place(self._sitting)} is illegal: {reason}"
        )

    def end_game(self, state: State) -> None:
        self._foul_if_recorded("game")

    def stop(self) -> None:
        self._foul_if_recorded("shutdown")

    def _foul_if_recorded(self, stage: Stage) -> None:
        if kind := self._script.foul(self._sitting, self._bot, stage):
            raise FoulError(kind, "")


def place(game: Sitting | PlayedGame) -> str:
    return f"deal {game.deal}, rotation {game.rotation}"


def load(data: bytes) -> Record:
    """Read a record and check every move, result and hash in it. Raises RecordError."""
    return verified(*parse(data))


def verified(record: Record, claimed: Mapping[str, Any], on_games: OnGames | None = None) -> Record:
    """The second, slow half of `load`."""
    # Replaying comes first because it can name the place.
    _check_by_replaying(record, on_games)
    if record.digest() != claimed["digest"]:
        raise RecordError("the record was altered: its deals and moves do not match its digest")
    if record.checksum() != claimed["checksum"]:
        raise RecordError("the record was altered: its contents do not match its checksum")
    return record


def _check_by_replaying(record: Record, on_games: OnGames | None) -> None:
    script = Script(record)
    players = [RecordedPlayer(script, bot) for bot in range(record.match.bot_count)]
    rebuilt = play_match(record.match, players, on_games)
    for stored, game in zip_longest(record.results.games, rebuilt.games):
        if game is None or stored is None or place(stored) != place(game):
            raise RecordError(f"the record was altered: {place(stored or game)} is out of place")
        if stored.moves != game.moves:
            raise RecordError(f"the record was altered: {place(game)} has moves past its end")
        if stored != game:
            raise RecordError(
                f"the record was altered: the moves of {place(game)} give payoffs {game.payoffs} "
                f"in {game.rounds} rounds, not what it states"
            )
    if rebuilt.fouls != record.results.fouls:
        raise RecordError("the record was altered: its fouls do not fit its games")


def positions(match: Match, game: PlayedGame) -> Iterator[tuple[State, Move]]:
    """Each position of a checked game with the move made in it, and last the final position.

    The state is one object, changed as the iteration goes on. The final move is None.
    """
    seats = len(match.seating(game.rotation))
    state = match.game.start(deal_seed(match.seed, game.deal), seats, match.options)
    for move in game.moves:
        yield state, move
        state.apply(move)
    yield state, None


def narrate(match: Match, game: PlayedGame) -> Iterator[tuple[int, str]]:
    """Each move of a checked game: the seat that made it, and the move in words."""
    for _, (state, move) in zip(game.moves, positions(match, game), strict=False):
        yield state.seat, state.describe(move)
