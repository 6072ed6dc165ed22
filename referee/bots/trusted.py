"""Runs one's own bots in this process, with no walls: for a debugger, or away from Linux.

While a bot runs it has the generators, modules, folder and streams that it would have alone in
the sandbox. Sets of strings also keep their sandbox order if PYTHONHASHSEED is 0.
"""

import bdb
import os
import sys
import tempfile
from pathlib import Path
from types import ModuleType

from referee.bots.log import Log
from referee.bots.messages import LogSink, PrintStream
from referee.bots.player import BotPlayer
from referee.bots.program import Program
from referee.bots.runner import Runner
from referee.game import Call, Game, Move, State


class TrustedPlayer(BotPlayer):
    _may_forge = False

    def __init__(self, game: Game, program: Program, log: Log | None = None) -> None:
        super().__init__(game, log or Log())
        self._program = program
        self._unpacked: tempfile.TemporaryDirectory[str] | None = None

    def _load(self, seed: int) -> list[str]:
        callbacks = list(self._callbacks.values())
        self._sink = LogSink(self.log.level, self._write_log)
        root = (self._program.folder or self._unpack()).absolute().as_posix().rstrip("/")
        runner = self._runner = Runner(self._program, root, self._sink, _DebuggerAwareStream())
        runner.not_fouls = (KeyboardInterrupt, bdb.BdbQuit)
        runner.find_entry(callbacks)
        self._environment = _BotEnvironment(runner, changes_folder=len(self._program.files) > 1)
        with self._environment:
            return runner.load(callbacks, seed)

    def _unpack(self) -> Path:
        self._unpacked = tempfile.TemporaryDirectory(prefix="cardhall-")
        folder = Path(self._unpacked.name)
        for path, data in self._program.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        return folder

    def _inform(self, calls: list[Call]) -> None:
        self._run(calls, False)

    def _ask(self, calls: list[Call], asked: str, state: State) -> Move:
        calls.append((asked, state.arguments()))
        return self._run(calls, True)

    def _run(self, calls: list[Call], wants_move: bool) -> Move:
        with self._environment:
            return self._runner.run(calls, wants_move)

    def _origin(self, callback: str) -> str:
        return self._runner.origin(callback)

    def _write_log(self, level: int, text: str) -> None:
        super()._write_log(level, text)
        if self.log.full:
            self._sink.level = 0

    def close(self) -> None:
        if self._unpacked:
            self._unpacked.cleanup()
            self._unpacked = None


class _BotEnvironment:
    """Swaps in one bot's modules, streams and folder, and restores the process's own on exit."""

    def __init__(self, runner: Runner, changes_folder: bool) -> None:
        self._importer = runner.importer
        self._overrides = [
            *runner.overrides,
            (vars(sys), {"path": list(sys.path), "meta_path": [runner.importer, *sys.meta_path]}),
        ]
        self._originals = [
            (space, {name: space[name] for name in values}) for space, values in self._overrides
        ]
        self._folders = (self._importer.search_path[0], os.getcwd()) if changes_folder else None
        self._own: dict[str, ModuleType] = {}
        self._hidden = {name: sys.modules[name] for name in self._importer.shadowed_names()}
        stem = Path(runner.entry).stem
        if stem in sys.modules and stem not in (*sys.stdlib_module_names, "referee", "numpy"):
            self._hidden[stem] = sys.modules[stem]

    def __enter__(self) -> None:
        for space, values in self._overrides:
            space.update(values)
        for name in self._hidden:
            sys.modules.pop(name, None)
        sys.modules.update(self._own)
        if self._folders:
            os.chdir(self._folders[0])

    def __exit__(self, *exception: object) -> None:
        for name in self._importer.loaded:
            if module := sys.modules.pop(name, None):
                self._own[name] = module
        sys.modules.update(self._hidden)
        for space, values in self._originals:
            space.update(values)
        if self._folders:
            os.chdir(self._folders[1])


class _DebuggerAwareStream(PrintStream):
    """pdb talks through `sys.stdout`, so what is written under it goes to the terminal."""

    def write(self, text: str) -> int:
        frame = sys._getframe(1) if "pdb" in sys.modules else None
        while frame and frame.f_globals.get("__name__") != "pdb":
            frame = frame.f_back
        if frame and sys.__stderr__:
            print(text, end="", file=sys.__stderr__, flush=True)
            return len(text)
        return super().write(text)
