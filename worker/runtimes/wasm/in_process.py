"""A WebAssembly bot inside wasmtime alone, for `--trusted` and for systems with no sandbox."""

import threading
from queue import SimpleQueue

from wasmtime import Module

from referee.bots.entry import ACT
from referee.bots.limits import Limits
from referee.bots.log import Log
from referee.bots.messages import PRINT_LEVEL
from referee.bots.player import BotPlayer
from referee.bots.program import Program
from referee.errors import FoulError
from referee.game import Call, Game, Move, State
from worker.runtimes.wasm.engine import compile_module
from worker.runtimes.wasm.instance import Instance
from worker.runtimes.wasm.questions import Questioner, entry_of, terms_for
from worker.runtimes.wasm.requests import Question

_STACK_BYTES = 8 * 2**20
"""A thread's usual stack on macOS is no larger than the module's own."""


class _ClosedError(Exception):
    pass


class InProcessWasmPlayer(BotPlayer):
    """The module runs on a thread of its own, which waits whenever it reads a question."""

    def __init__(self, game: Game, program: Program, log: Log) -> None:
        super().__init__(game, program, log)
        self._game, self._limits, self._entry = game, Limits.from_environment(), entry_of(program)
        self._thread: threading.Thread | None = None
        self._fuel_used = 0
        self._module: Module | None = None

    def _load(self, seed: int) -> list[str]:
        try:
            module = self._module = self._module or compile_module(
                self.program.files[self._entry], self._limits.memory_bytes
            )
        except FoulError as foul:
            raise FoulError(foul.kind, f"{self._entry} {foul.message}") from None
        questions = self._questions = SimpleQueue[Question | None]()
        answers = self._answers = SimpleQueue[str | BaseException | None]()

        def exchange(move: str | None) -> Question:
            self._fuel_used = instance.fuel.used()
            answers.put(move)
            if (question := questions.get()) is None:
                raise _ClosedError
            return question

        def run() -> None:
            try:
                instance.run()
            except BaseException as error:
                answers.put(error)

        terms = terms_for(self.program, seed, self._limits)
        instance = Instance(
            module, terms, exchange, lambda line: self._write_log(PRINT_LEVEL, line)
        )
        self._questioner, self._thread = (
            Questioner(self._game, self._entry),
            threading.Thread(target=run, daemon=True),
        )
        usual_size = threading.stack_size(_STACK_BYTES)
        self._thread.start()
        threading.stack_size(usual_size)
        self._next_answer()
        return [ACT]

    def _next_answer(self) -> str | None:
        answer = self._answers.get()
        if isinstance(answer, FoulError):
            raise FoulError(answer.kind, f"{self._entry}: {answer.message}", answer.traceback)
        if isinstance(answer, BaseException):
            raise answer
        return answer

    def _ask(self, calls: list[Call], asked: str, state: State) -> Move:
        self._questions.put(self._questioner.question(calls, state))
        answer = self._next_answer()
        return self._questioner.move(answer)

    def _inform(self, calls: list[Call]) -> None:
        """A module hears only its questions."""

    def _origin(self, callback: str) -> str:
        return self._entry

    def _renew_budget(self) -> None:
        """The instance does, at a game's first question."""

    def _cpu_used(self) -> float:
        return self._fuel_used / self._limits.fuel_per_second

    def close(self) -> None:
        self._count_game()
        if self._thread:
            self._questions.put(None)
            self._thread.join()
            self._thread = None
