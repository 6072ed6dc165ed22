"""The rules of tile rummy."""

from random import Random
from typing import Self

from referee.chance import shuffled
from referee.errors import IllegalMoveError
from referee.game import Callback, Fact, Game, Move, Option, Options, State, Zone, house_rule
from referee.games.tiles._moves import legal_moves, quick_play
from referee.games.tiles._plays import OPENING_VALUE, placed_tiles, read_table, sets_only_in
from referee.games.tiles._sampling import sample_history, sample_tiles
from referee.games.tiles._tiles import COPIES, deck, names, rack_value, set_names
from referee.games.tiles._view import TilesView, Turn, is_over, next_seat
from referee.narration import mark_card, phrase

RACK_SIZE = 14
_OPENING = house_rule("opening", OPENING_VALUE, "Least value of a first play", range(1, 51))
_JOKERS = house_rule("jokers", COPIES, "Jokers", range(COPIES + 1))


class TilesState(State):
    """The next tile of the pool is the end of its list."""

    def __init__(self, seed: str, seats: int, options: Options) -> None:
        self.opening, self._jokers = _OPENING.chosen(options), _JOKERS.chosen(options)
        self.pool = shuffled(deck(self._jokers), seed, "pool")
        self.racks = [[self.pool.pop() for _ in range(RACK_SIZE)] for _ in range(seats)]
        self.table: list[list[str]] = []
        self.opened = [False] * seats
        self.finished: list[int] = []
        self.seat, self.asked, self.rounds = 0, "turn", 1
        self._play_on = bool(options["play_on"])
        self._histories: list[list[Turn]] = [[] for _ in range(seats)]

    @classmethod
    def sample(cls, view: TilesView, rng: Random) -> Self:
        state = cls.__new__(cls)
        state.racks, state.pool = sample_tiles(view, rng)
        state.table = list(map(list, view.table))
        state.opened, state.finished = list(view.seats_opened), list(view.finished)
        state.seat, state.asked, state.rounds = view.turn, view.asked, view.round
        state._play_on = view.play_on
        state.opening, state._jokers = view.opening, view.jokers
        state._histories = [
            sample_history(view, seat, rack, rng) for seat, rack in enumerate(state.racks)
        ]
        return state

    def copy(self) -> Self:
        twin = self._shallow_copy()
        twin.pool, twin.opened, twin.finished = self.pool[:], self.opened[:], self.finished[:]
        twin.racks = [rack[:] for rack in self.racks]
        twin.table = [tiles[:] for tiles in self.table]
        twin._histories = [history[:] for history in self._histories]
        return twin

    def quick_move(self, rng: Random) -> Move:
        return quick_play(self.table, self.racks[self.seat], self.opened[self.seat], self.opening)

    def view(self, seat: int) -> TilesView:
        return TilesView(
            you=seat,
            round=self.rounds,
            hand=tuple(self.racks[seat]),
            table=tuple(map(tuple, self.table)),
            opened=self.opened[seat],
            seats_opened=tuple(self.opened),
            rack_sizes=tuple(map(len, self.racks)),
            pool_size=len(self.pool),
            finished=tuple(self.finished),
            play_on=self._play_on,
            history=tuple(self._histories[seat]),
            opening=self.opening,
            jokers=self._jokers,
        )

    def apply(self, move: Move) -> Move:
        if self.asked is None:
            raise IllegalMoveError("the game is over")
        if move is not None:
            self._play(*self._read_play(move))
        elif self.pool:
            self._draw()
        else:
            self._record(Turn(self.seat, "pass", ()))
        self._move_on()
        return None if move is None else [tiles[:] for tiles in self.table]

    def _read_play(self, move: Move) -> tuple[list[list[str]], list[str]]:
        table = read_table(move, IllegalMoveError)
        rack, opened = self.racks[self.seat], self.opened[self.seat]
        return table, placed_tiles(self.table, rack, table, opened, self.opening)

    def _play(self, table: list[list[str]], placed: list[str]) -> None:
        rack = self.racks[self.seat]
        for tile in placed:
            rack.remove(tile)
        self.table, self.opened[self.seat] = table, True
        if not rack:
            self.finished.append(self.seat)
        self._record(Turn(self.seat, "play", tuple(placed)))

    def _draw(self) -> None:
        tile = self.pool.pop()
        self.racks[self.seat].append(tile)
        self._record(Turn(self.seat, "draw", ()))
        self._histories[self.seat][-1] = Turn(self.seat, "draw", (tile,))

    def _record(self, turn: Turn) -> None:
        for history in self._histories:
            history.append(turn)

    def _move_on(self) -> None:
        sizes = list(map(len, self.racks))
        if is_over(sizes, self._play_on, self._histories[0]):
            self.asked = None
        else:
            following = next_seat(sizes, self.seat)
            self.seat, self.rounds = following, self.rounds + (following <= self.seat)

    def payoffs(self) -> list[int]:
        values = [rack_value(rack) for rack in self.racks]
        if self._play_on:
            for place, seat in enumerate(self.finished):
                values[seat] = place - len(self.finished)
            return [sum((other > own) - (other < own) for other in values) for own in values]
        payoffs = [min(values) - value for value in values]
        winners = [seat for seat, payoff in enumerate(payoffs) if payoff == 0]
        share, odd_points = divmod(-sum(payoffs), len(winners))
        for index, seat in enumerate(winners):
            payoffs[seat] = share + (index < odd_points)
        return payoffs

    def zones(self) -> list[Zone]:
        everyone = range(len(self.racks))
        return [
            *(Zone(f"seat {seat}", rack, (seat,)) for seat, rack in enumerate(self.racks)),
            *(Zone(f"set {n}", tiles, everyone) for n, tiles in enumerate(self.table, 1)),
            Zone("pool", self.pool, ()),
        ]

    def facts(self) -> list[Fact]:
        return [Fact("opened", tuple(self.opened), range(len(self.racks)))]

    def describe_to_others(self, move: Move) -> str:
        return "draws a tile" if move is None and self.pool else self.describe(move)

    def describe(self, move: Move) -> str:
        if move is None:
            return phrase("draws {}", mark_card(self.pool[-1])) if self.pool else "passes"
        table, placed = self._read_play(move)
        made = set_names(sets_only_in(table, self.table))
        out = ", and is out" if len(placed) == len(self.racks[self.seat]) else ""
        if not self.opened[self.seat]:
            return phrase("opens with {}{}", made, out)
        return phrase("places {}, making {}{}", names(placed), made, out)


GAME = Game(
    name="tiles",
    title="Tile rummy",
    summary="Empty your rack into groups and runs, rearranging the table as you like.",
    order=4,
    rules_version=1,
    bot_counts=range(2, 5),
    ladder_bots=2,
    callbacks=(Callback("turn", ("view",)),),
    start=TilesState,
    view_type=TilesView,
    legal_moves=legal_moves,
    sample=TilesState.sample,
    options=(
        Option("play_on", False, label="Play on for second and third place"),
        _OPENING,
        _JOKERS,
    ),
)
