"""What a bot used over a match."""

from dataclasses import dataclass, field


@dataclass
class BotUsage:
    games: int = 0
    game_cpu: float = 0.0
    """CPU seconds in those games together. Loading is not counted."""
    worst_cpu: float = 0.0
    timed: bool = False
    """Whether it called `time_left`, and so may play one seed in two ways."""
    params_read: set[str] = field(default_factory=set)

    @property
    def cpu_per_game(self) -> float:
        return self.game_cpu / max(self.games, 1)

    def add_game(self, seconds: float) -> None:
        self.merge(BotUsage(1, seconds, seconds))

    def merge(self, other: "BotUsage") -> None:
        self.games += other.games
        self.game_cpu += other.game_cpu
        self.worst_cpu = max(self.worst_cpu, other.worst_cpu)
        self.timed |= other.timed
        self.params_read |= other.params_read
