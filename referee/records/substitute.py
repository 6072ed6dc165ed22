"""Runs a bot in the place of one of a record's bots, to find where it plays differently."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest

from referee.errors import FoulError, IllegalMoveError
from referee.game import Move, State
from referee.loop import Leg
from referee.match import Foul, Results, Stage
from referee.player import Player, Sitting
from referee.records.record import Record
from referee.records.replay import RecordedPlayer, Script, narrate, place


class DifferenceError(Exception):
    """The recorded moves of the others make no sense from here on."""


class SubstitutePlayer(Player):
    """With a deal, the bot is first fed the record up to there, whatever it answers on the way."""

    def __init__(
        self, record: Record, bot: int, player: Player, deal: int | None = None, move: int = 1
    ) -> None:
        self._record, self._bot, self._player = record, bot, player
        self._deal, self._move = deal, move
        self._script = Script(record)
        self._is_running = False
        self.fouls: list[Foul] = []
        """Those committed, the recorded ones that came again included."""
        self.first_moves: dict[int, str] = {}
        """By rotation, its first move from the chosen place on, if that is the recorded one."""

    def play(self) -> list[str]:
        """The first difference of the match or, with a deal, of each rotation of that deal."""
        match, deal, differences = self._record.match, self._deal, []
        players = [
            self if bot == self._bot else RecordedPlayer(self._script, bot)
            for bot in range(match.bot_count)
        ]
        for block in match.blocks() if deal is None else [match.block_of(deal)]:
            for rotation in match.rotations():
                deals = [d for d in block if (d, rotation) in self._script.reached]
                if deal is not None:
                    deals = deals[: deals.index(deal) + 1] if deal in deals else []
                if self._bot in match.seating(rotation):
                    try:
                        Leg(match, rotation, players, Results()).play(deals)
                    except DifferenceError as difference:
                        differences.append(str(difference))
                        if deal is None:
                            return differences
        return differences

    def _is_being_fed(self) -> bool:
        here = (self._sitting.deal, len(self._sitting.moves) + 1)
        return self._deal is not None and here < (self._deal, self._move)

    def start(self, sitting: Sitting) -> None:
        self._sitting = sitting
        with self._compared("powerup", last_chance=True):
            self._player.start(sitting)
            self._is_running = True

    def begin_game(self, sitting: Sitting, state: State) -> None:
        self._sitting = sitting
        if not self._is_running:  # It fouled in a deal that it was only being fed.
            self.start(sitting)
        if self._is_running:
            self._player.begin_game(sitting, state)

    def move(self, state: State) -> Move:
        made = len(self._sitting.moves)
        recorded = self._script.moves[self._sitting.deal, self._sitting.rotation][made : made + 1]
        move = None
        if self._is_running:
            with self._compared("game"):
                move = self._player.move(state)
        if self._is_being_fed():
            if recorded:
                return recorded[0]
            raise FoulError(self._script.foul(self._sitting, self._bot, "game") or "crash", "")
        try:
            move = move if [move] == recorded else copy.deepcopy(state).apply(move)
        except IllegalMoveError:
            return move  # The loop will refuse it.
        where = f"move {made + 1} of {place(self._sitting)}"
        if [move] == recorded:
            if self._sitting.rotation not in self.first_moves:
                self.first_moves[self._sitting.rotation] = (
                    f"{where}: the bot {state.describe(move)}"
                )
            return move
        before = state.describe(recorded[0]) if recorded else "does not get this far"
        raise DifferenceError(
            f"{where} differs: the bot {state.describe(move)}, and in the record it {before}"
        )

    def refuse(self, state: State, move: Move, reason: IllegalMoveError) -> None:
        with self._compared("game"):
            self._player.refuse(state, move, reason)

    def end_game(self, state: State) -> None:
        with self._compared("game", last_chance=True):
            if self._is_running:
                self._player.end_game(state)

    def stop(self) -> None:
        after = (self._sitting.deal + 1, self._sitting.rotation)
        ends_block = after[0] not in self._record.match.block_of(self._sitting.deal)
        with self._compared("shutdown", ends_block or after not in self._script.moves):
            if self._is_running:
                self._player.stop()

    def close(self) -> None:
        self._is_running = False
        self._player.close()

    @contextmanager
    def _compared(self, stage: Stage, last_chance: bool = False) -> Iterator[None]:
        sitting = self._sitting
        recorded = self._script.foul(sitting, self._bot, stage)
        is_earlier_deal = self._deal is not None and sitting.deal < self._deal
        try:
            yield
        except FoulError as error:
            where = (sitting.deal, sitting.rotation, self._bot)
            self.fouls.append(Foul(*where, error.kind, stage, error.message, error.traceback))
            if is_earlier_deal:
                self.close()
            elif recorded:
                raise
            else:
                cause = f"{place(sitting)} differs: the record has no such foul"
                raise DifferenceError(cause) from None
        if recorded and last_chance:
            if is_earlier_deal:
                raise FoulError(recorded, "")
            raise DifferenceError(f"{place(sitting)} differs: its {recorded} foul did not recur")


def first_difference(first: Record, second: Record) -> str | None:
    """The first place where two records of one match differ, if there is one."""
    for one, other in zip_longest(first.results.games, second.results.games):
        if one is None or other is None or place(one) != place(other):
            return f"{place(one or other)} was played only once"
        if one.moves == other.moves:
            continue
        told = [narrate(first.match, game) for game in (one, other)]
        for number, pair in enumerate(zip_longest(*told), 1):
            if one.moves[number - 1 : number] != other.moves[number - 1 : number]:
                before, after = (f"seat {t[0]} {t[1]}" if t else "a foul" for t in pair)
                return f"move {number} of {place(one)}: first {before}, then {after}"
    for foul, again in zip_longest(first.results.fouls, second.results.fouls):
        if foul != again:
            return f"a {(foul or again).kind} foul in deal {(foul or again).deal} came only once"
    return None
