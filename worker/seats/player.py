"""A sandboxed bot at the referee's table."""

from abc import abstractmethod
from typing import cast

from referee.bots.entry import ACT
from referee.bots.limits import Limits, size_in_words
from referee.bots.log import Log
from referee.bots.player import BotPlayer
from referee.bots.program import Program
from referee.bots.runner import RESERVE_BYTES
from referee.errors import FoulError, FoulKind
from referee.game import Call, Game, Move, State
from referee.player import Sitting
from sandbox.errors import ProgramError
from sandbox.host.checkpoints import CHECKPOINTS
from sandbox.host.process import Process
from sandbox.host.replies import storable, tampered
from worker.seats.fork_servers import ForkServers, ServerSpec
from worker.seats.requests import ASK, INFORM, NATIVE_CALL, ORIGIN, ROOT, VIEW, Load
from worker.seats.views import ViewPacker


class SandboxedPlayer(BotPlayer):
    """Raises FoulError for the bot's faults, and lets SandboxError, which is ours, through.

    Each runtime has a subclass, which says where the bot's process comes from and what it loads.
    """

    _process: Process
    _cpu_factor = 1
    """Multiplies the CPU budgets, for a runtime that counts time in its own way."""

    def __init__(
        self,
        game: Game,
        program: Program,
        log: Log,
        fork_servers: ForkServers,
        limits: Limits,
        trace_returns: bool = False,
    ) -> None:
        super().__init__(game, program, log)
        self._game = game
        self._fork_servers, self._limits = fork_servers, limits
        self._trace_returns = trace_returns
        self._takes_view = {c.name for c in game.callbacks if c.parameters == ("view",)} | {ACT}
        self._checkpoints = CHECKPOINTS.get()
        self._entry = ""
        self._running = False
        fork_servers.get(self.server_spec())  # so that it warms up while the others are seated

    @abstractmethod
    def server_spec(self) -> ServerSpec:
        """The fork server that this bot's processes come from."""

    def _load_request(self, load: Load) -> tuple[object, int]:
        """The first request to a new process, and the bytes it needs beyond the bot's limit."""
        return load, 0

    def _load(self, seed: int) -> list[str]:
        if self._checkpoints:
            self._checkpoints.checkpoint()
        program, log, callbacks = self.program, self.log, list(self._callbacks.values())
        load = Load(program, self._entry, callbacks, seed, log.level, log.room, self._trace_returns)
        request, extra_bytes = self._load_request(load)
        extra_bytes += RESERVE_BYTES + sum(map(len, program.files.values()))
        server = self._fork_servers.get(self.server_spec())
        self._process = server.spawn(self._limits.memory_bytes + extra_bytes)
        self._running = True
        if self._checkpoints:
            self._checkpoints.watch(self._process)
        self._process.listen(self._write_log, log.room, self._answer)
        self._process.set_budget(self._cpu_factor * self._limits.load_seconds)
        self._views = ViewPacker()
        try:
            match self._process.exchange(request):
                case [str(entry), list(defined)] if entry in program.files:
                    self._entry = entry
                    optional = [c.name for c in callbacks if not c.required and c.name in defined]
                    required = [c.name for c in callbacks if c.required]
                    return optional + ([ACT] if ACT in defined else required)
            raise tampered("a false list of callbacks")
        except ProgramError as error:
            raise self._foul(error, "while loading") from None

    def begin_game(self, sitting: Sitting, state: State) -> None:
        super().begin_game(sitting, state)
        self._views.begin_game()

    def _renew_budget(self) -> None:
        self._process.set_budget(self._cpu_factor * self._limits.game_seconds)

    def set_paused(self, is_paused: bool) -> None:
        self._process.set_paused(is_paused)

    def memory_bytes(self) -> int:
        """What the loaded bot holds. Where that cannot be read, it is taken to be the limit."""
        return self._process.memory_bytes() or self._limits.memory_bytes

    def _cpu_used(self) -> float:
        return self._process.cpu_used()

    def _seconds_left(self) -> float:
        if not self._limits.time_left:
            raise ProgramError("forbidden", "called time_left, which this contest has switched off")
        return self._process.seconds_left()

    def _inform(self, calls: list[Call]) -> None:
        if self._checkpoints:
            self._checkpoints.checkpoint()
        try:
            if self._process.exchange((calls, INFORM)) is not None:
                raise tampered("an answer that was not asked for")
        except ProgramError as error:
            raise self._foul_in(error, [name for name, _ in calls]) from None

    def _ask(self, calls: list[Call], asked: str, state: State) -> Move:
        if self._checkpoints:
            self._checkpoints.checkpoint()
        request: object
        if asked not in self._takes_view:
            request = [*calls, (asked, state.arguments())], ASK
        else:
            request = [*calls, (asked, self._views.pack(state.view(state.seat)))], VIEW
        try:
            move: Move = self._process.exchange(request)
        except ProgramError as error:
            raise self._foul_in(error, [*(name for name, _ in calls), asked]) from None
        return move

    def _foul_in(self, error: ProgramError, calls: list[str]) -> FoulError:
        names = dict.fromkeys(name for name in calls if name in (*self._callbacks, ACT))
        return self._foul(error, f"in {' or '.join(names) or 'its own code'}")

    def _origin(self, callback: str) -> str:
        try:
            return storable(str(self._process.exchange((callback, ORIGIN)))[:300])
        except ProgramError:
            return self._entry

    def _foul(self, error: ProgramError, doing: str) -> FoulError:
        message, traceback = error.message, error.traceback
        if error.kind == "memory":
            limit = size_in_words(self._limits.memory_bytes)
            message = message.replace("the memory limit", f"the memory limit of {limit}")
        own = [
            (self.program.place(frame.file.removeprefix(f"{ROOT}/"), frame.line), frame.function)
            for frame in error.frames
            if frame.file.startswith(f"{ROOT}/")
        ]
        if own:
            called = own[0][1]
            doing = f"in {called}" if called in (*self._callbacks, ACT) else doing
            message = f"{own[-1][0]}: {message} ({doing})"
            traceback = "".join(f"  {place}, in {function}\n" for place, function in own[-20:])
        elif not error.reported:
            for frame in error.frames:
                if frame.file == NATIVE_CALL and frame.function in self._callbacks:
                    doing = f"in {frame.function}"
            message = f"{self._entry or next(iter(self.program.files))}: {message} ({doing})"
        return FoulError(cast(FoulKind, error.kind), storable(message), storable(traceback))

    def close(self) -> None:
        if self._running:
            self._running = False
            self._process.close()
            self.cpu_seconds += self._process.cpu_seconds
            self._count_game()  # One that a foul cut short.
