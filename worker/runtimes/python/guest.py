"""Runs inside a sandboxed child: receives one Python bot, and calls it for the referee."""

import os
import sys
from traceback import walk_stack
from typing import NoReturn

from referee.bots.messages import PrintStream
from referee.bots.public import private_import
from referee.bots.runner import Runner
from referee.bots.tracebacks import foul_at
from referee.errors import FoulError
from sandbox.inside import channel, guard, imports
from worker.seats.guest import open_log_sink
from worker.seats.requests import ORIGIN, ROOT, VIEW, Load
from worker.seats.views import ViewUnpacker


def serve() -> None:
    try:
        request = channel.receive()
        _answer_requests(_load(request), ViewUnpacker())
    except FoulError as foul:
        channel.fail(foul.kind, foul.message, foul.traceback)


def _load(request: Load) -> Runner:
    imports.import_through_host()
    runner = Runner(request.program, ROOT, open_log_sink(request), PrintStream(), channel.ask)
    runner.trace_returns = request.trace_returns
    importer = runner.importer
    for namespace, values in runner.overrides:
        namespace.update(values)

    def forbid(act: str) -> NoReturn:
        stack = reversed(list(walk_stack(sys._getframe())))
        frames = [(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in stack]
        foul = foul_at(importer, "forbidden", act, frames)
        channel.fail(foul.kind, foul.message, foul.traceback)

    def source_text(file: str) -> str:
        return importer.text(file) if importer.owns(file) else ""

    files = guard.install(request.program.files, ROOT, forbid, source_text)
    runner.find_entry(request.callbacks, request.entry)
    vars(sys).update(runner.sys_values())
    vars(sys).update(__stdout__=sys.stdout, __stderr__=sys.stderr)
    if aliases := request.program.aliases(runner.entry):
        files.add_aliases(aliases)
    os.chdir(importer.search_path[0])
    for name in importer.shadowed_names():
        del sys.modules[name]
    sys.meta_path.insert(1, importer)
    imports.check_imports(
        f"{ROOT}/",
        ["referee", "numpy"] if request.program.mentions_numpy else ["referee"],
        lambda name: name in importer.loaded or importer.find_spec(name, None) is not None,
        source_text,
        private_import if request.program.public_only else lambda *names: None,
    )
    defined = runner.load(request.callbacks, request.seed)
    channel.answer([runner.entry, defined])
    return runner


def _answer_requests(runner: Runner, views: ViewUnpacker) -> None:
    receive, answer, run = channel.receive, channel.answer, runner.run
    while True:
        calls, form = receive()
        if form == VIEW:
            asked, packed = calls[-1]
            calls[-1] = asked, (views.unpack(packed),)
        answer(runner.origin(calls) if form == ORIGIN else run(calls, bool(form)))
