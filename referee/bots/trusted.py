"""Runs one's own bots in this process, with no walls: for a debugger, or away from Linux.

While a bot runs it has the generators, modules, folder and streams that it would have alone in
the sandbox. Sets of strings also keep their sandbox order if PYTHONHASHSEED is 0.
"""

import bdb
import os
import sys
import tempfile
from pathlib import Path
from time import thread_time
from types import ModuleType

from referee.bots.entry import ACT
from referee.bots.limits import Limits
from referee.bots.log import Log
from referee.bots.messages import LogSink, PrintStream
from referee.bots.player import BotPlayer
from referee.bots.program import Program
from referee.bots.runner import Runner
from referee.game import Call, Game, Move, State


class TrustedPlayer(BotPlayer):
    _may_forge = False

    def __init__(self, game: Game, program: Program, log: Log | None = None) -> None:
        super().__init__(game, program, log or Log())
        self._limits = Limits.from_environment()
        self._copy: tempfile.TemporaryDirectory[str] | None = None
        self._used = self._call_began_at = self._deadline = 0.0

    def _load(self, seed: int) -> list[str]:
        program, callbacks = self.program, list(self._callbacks.values())
        self._sink = LogSink(self.log.level, self._write_log)
        root = (program.folder or self._copy_files()).absolute().as_posix().rstrip("/")
        runner = Runner(program, root, self._sink, _DebuggerAwareStream(), self._answer)
        runner.not_fouls = (KeyboardInterrupt, bdb.BdbQuit)
        runner.find_entry(callbacks)
        self._runner = runner
        self._environment = _BotEnvironment(runner, self._working_folder())
        self._deadline, self._call_began_at = self._used + self._limits.load_seconds, thread_time()
        with self._environment:
            return runner.load(callbacks, seed)

    def _working_folder(self) -> str | None:
        if len(self.program.files) == 1:
            return None
        if not (aliases := self.program.aliases(self._runner.entry)):
            return self._runner.importer.search_path[0]
        root = self._copy_files()
        for alias, path in aliases.items():
            _write(root / alias, self.program.files[path])
        return str((root / self._runner.entry).parent)

    def _copy_files(self) -> Path:
        if self._copy is None:
            self._copy = tempfile.TemporaryDirectory(prefix="cardhall-")
            for path, data in self.program.files.items():
                _write(Path(self._copy.name, path), data)
        return Path(self._copy.name)

    def _renew_budget(self) -> None:
        self._deadline = self._used + self._limits.game_seconds

    def _cpu_used(self) -> float:
        return self._used

    def _seconds_left(self) -> float:
        return self._deadline - self._used - (thread_time() - self._call_began_at)

    def _inform(self, calls: list[Call]) -> None:
        self._run(calls, False)

    def _ask(self, calls: list[Call], asked: str, state: State) -> Move:
        calls.append((asked, (state.view(state.seat),) if asked == ACT else state.arguments()))
        return self._run(calls, True)

    def _run(self, calls: list[Call], wants_move: bool) -> Move:
        self._call_began_at = thread_time()
        try:
            with self._environment:
                return self._runner.run(calls, wants_move)
        finally:
            self._used += thread_time() - self._call_began_at

    def _origin(self, callback: str) -> str:
        return self._runner.origin(callback)

    def _write_log(self, level: int, text: str) -> None:
        super()._write_log(level, text)
        if self.log.full:
            self._sink.level = 0

    def close(self) -> None:
        self._count_game()
        if self._copy:
            self._copy.cleanup()
            self._copy = None


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


class _BotEnvironment:
    """Swaps in one bot's modules, streams and folder, and restores the process's own on exit."""

    def __init__(self, runner: Runner, folder: str | None) -> None:
        self._importer = runner.importer
        self._sys = runner.sys_values() | {"meta_path": [runner.importer, *sys.meta_path]}
        if folder is None:  # A bot of one file must not import the files that lie beside it.
            hidden = dict.fromkeys(self._sys["path"])
            self._sys["path_importer_cache"] = sys.path_importer_cache | hidden
        self._sys["path"] += sys.path
        self._overrides = [*runner.overrides, (vars(sys), self._sys)]
        self._originals = [
            (space, {name: space[name] for name in values}) for space, values in self._overrides
        ]
        self._folders = (folder, os.getcwd()) if folder else None
        self._own: dict[str, ModuleType] = {}
        self._hidden = {name: sys.modules[name] for name in self._importer.shadowed_names()}
        self._main = sys.modules["__main__"]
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
        # The bot may have replaced its streams, and keeps them for its next call.
        self._sys["stdout"], self._sys["stderr"] = sys.stdout, sys.stderr
        for name in self._importer.loaded:
            if module := sys.modules.pop(name, None):
                self._own[name] = module
        sys.modules.update(self._hidden, __main__=self._main)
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
