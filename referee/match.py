"""A match's terms, and what playing it gives."""

import secrets
from dataclasses import dataclass, field
from typing import Literal

from referee.errors import FoulKind, InputError
from referee.game import Game, Move, Options
from referee.seatings import Seating, seatings

BLOCK_SIZE = 200
MAX_DEALS = 1_000_000
MAX_SEED_LENGTH = 128
FOULS_TO_FORFEIT = 3

Stage = Literal["powerup", "game", "shutdown"]


def new_seed() -> str:
    return secrets.token_hex(16)


@dataclass(frozen=True)
class Match:
    """Which deals are played, and by how many bots."""

    game: Game
    bot_count: int
    seed: str
    deals: int
    options: Options = field(default_factory=dict)
    block_size: int = BLOCK_SIZE
    rotated: bool = True
    """False at a table, where everyone keeps one seat."""

    def __post_init__(self) -> None:
        self.game.check_bot_count(self.bot_count)
        if not (0 < len(self.seed) <= MAX_SEED_LENGTH and self.seed.isprintable()):
            raise InputError(f"a seed is 1 to {MAX_SEED_LENGTH} printable characters")
        if not 1 <= self.deals <= MAX_DEALS:
            raise InputError(f"a match has 1 to {MAX_DEALS:,} deals, not {self.deals:,}")
        if not 1 <= self.block_size <= BLOCK_SIZE:
            raise InputError(f"a block has 1 to {BLOCK_SIZE} deals, not {self.block_size:,}")
        object.__setattr__(self, "options", self.game.read_options(self.options))

    def block_of(self, deal: int) -> range:
        first = deal - deal % self.block_size
        return range(first, min(first + self.block_size, self.deals))

    def blocks(self) -> list[range]:
        return [self.block_of(first) for first in range(0, self.deals, self.block_size)]

    def rotations(self) -> range:
        """One for each seating, unless the seats stay put. In a solitaire each is a bot's game."""
        return range(len(self._seatings()) if self.rotated or self.game.solitaire else 1)

    def seating(self, rotation: int) -> list[int]:
        """The bot in each seat."""
        if self.game.solitaire:
            return [rotation]
        return list(self._seatings()[rotation])

    def _seatings(self) -> list[Seating]:
        # At an odd table no two bots sit opposite, so a fair duel goes both ways round.
        game = self.game
        return seatings(self.bot_count, game.partnerships, game.ladder_bots % 2 == 1)


@dataclass(slots=True)
class PlayedGame:
    deal: int
    rotation: int
    moves: list[Move]
    payoffs: list[int]
    rounds: int


@dataclass(slots=True)
class Foul:
    deal: int
    rotation: int
    bot: int
    kind: FoulKind
    stage: Stage
    # These two are for the bot's owner, and never enter a record.
    message: str = field(default="", compare=False)
    traceback: str = field(default="", compare=False)


@dataclass
class Results:
    """The games and fouls of a block or a match, in the order of play."""

    games: list[PlayedGame] = field(default_factory=list)
    fouls: list[Foul] = field(default_factory=list)

    def extend(self, later: "Results") -> None:
        self.games += later.games
        self.fouls += later.fouls
