"""The one loop that drives every game: ranked play, local play, replay and verification."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from referee.chance import deal_seed
from referee.errors import FoulError, IllegalMoveError
from referee.game import Move, State
from referee.match import FOULS_TO_FORFEIT, Foul, Match, PlayedGame, Results, Stage
from referee.player import Player, Sitting

OnGames = Callable[[int], None]
"""Told how many more games are over, so that it can show progress."""


def play_match(match: Match, players: Sequence[Player], on_games: OnGames | None = None) -> Results:
    results = Results()
    for block in match.blocks():
        results.extend(play_block(match, block, players, on_games))
    return results


def play_block(
    match: Match, block: range, players: Sequence[Player], on_games: OnGames | None = None
) -> Results:
    """Play each rotation over the block's deals, in order."""

    def deals() -> Iterator[int]:
        for deal in block:
            yield deal
            if on_games:
                on_games(1)

    results = Results()
    for rotation in match.rotations():
        Leg(match, rotation, players, results).play(deals())
    return results


class Leg:
    """One rotation over a block. Adds to the block's results, whose earlier fouls count."""

    def __init__(
        self, match: Match, rotation: int, players: Sequence[Player], results: Results
    ) -> None:
        self._match = match
        self._rotation = rotation
        self._results = results
        self._bots = match.seating(rotation)
        self._players = [players[bot] for bot in self._bots]
        self._running: set[int] = set()
        self._deal = 0

    def play(self, deals: Iterable[int]) -> None:
        try:
            for deal in deals:
                if self._someone_forfeited():
                    break
                self._deal = deal
                seed, moves = deal_seed(self._match.seed, deal), list[Move]()
                sittings = [
                    Sitting(deal, self._rotation, seat, seed, moves)
                    for seat in range(len(self._players))
                ]
                if not self._start_players(sittings):
                    break
                self._play_game(sittings)
            self._stop_players()
        finally:
            for player in self._players:
                player.close()

    def _someone_forfeited(self) -> bool:
        if len(self._results.fouls) < FOULS_TO_FORFEIT:
            return False
        counts = Counter(foul.bot for foul in self._results.fouls)
        return any(counts[bot] >= FOULS_TO_FORFEIT for bot in self._bots)

    def _start_players(self, sittings: list[Sitting]) -> bool:
        for seat, player in enumerate(self._players):
            if seat not in self._running:
                try:
                    player.start(sittings[seat])
                    self._running.add(seat)
                except FoulError as error:
                    self._call_foul(seat, "powerup", error)
        return len(self._running) == len(self._players)

    def _stop_players(self) -> None:
        for seat in sorted(self._running):
            try:
                self._players[seat].stop()
            except FoulError as error:
                self._call_foul(seat, "shutdown", error)

    def _play_game(self, sittings: list[Sitting]) -> None:
        match, players = self._match, self._players
        moves = sittings[0].moves
        state = match.game.start(sittings[0].deal_seed, len(players), match.options)
        for player, sitting in zip(players, sittings, strict=True):
            player.begin_game(sitting, state)
        try:
            while state.asked is not None:
                player = players[state.seat]
                move = player.move(state)
                try:
                    moves.append(state.apply(move))
                except IllegalMoveError as reason:
                    player.refuse(state, move, reason)
        except FoulError as error:
            self._call_foul(state.seat, "game", error)
        for seat in sorted(self._running):
            try:
                players[seat].end_game(state)
            except FoulError as error:
                self._call_foul(seat, "game", error)
        self._results.games.append(
            PlayedGame(self._deal, self._rotation, moves, self._payoffs(state), state.rounds)
        )

    def _payoffs(self, state: State) -> list[int]:
        seats, honest = len(self._players), len(self._running)
        if honest == seats:
            return state.payoffs()
        # Only for display, since the foul decides the deal: each offender pays each other seat 1.
        return [seats - honest if seat in self._running else -honest for seat in range(seats)]

    def _call_foul(self, seat: int, stage: Stage, error: FoulError) -> None:
        self._running.discard(seat)
        self._players[seat].close()
        where = (self._deal, self._rotation, self._bots[seat])
        self._results.fouls.append(Foul(*where, error.kind, stage, error.message, error.traceback))
