"""Modules in the sandbox and in this process: the protocol, fuel, fouls and refusals."""

import json
import re
import tomllib
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wasmtime import wat2wasm

from referee.bots.limits import Limits
from referee.bots.log import Log
from referee.errors import FoulError, InputError
from referee.games import NAMES, get_game
from referee.records.replay import positions
from referee.search import legal_moves
from referee.tabletop import as_json
from tests.archives import zipped
from tests.commands import PLAIN_BOT
from tests.playing import play, sandboxed
from tests.wasm.modules import module, program
from worker.rehearsal import Verdict, rehearse
from worker.runtimes.wasm import player as wasm_player
from worker.runtimes.wasm.console import Console
from worker.runtimes.wasm.in_process import InProcessWasmPlayer
from worker.runtimes.wasm.questions import Questioner

RUMMY = get_game("rummy")
MISBEHAVING = tomllib.loads((Path(__file__).parent / "fixtures/misbehaving.toml").read_text())
FIRST_LEGAL = "from referee.search import legal_moves\ndef act(view): return legal_moves(view)[0]"
ECHOING = module("(call $echo) (call $say)")


@pytest.fixture(params=["sandboxed", "in process"])
def seat(request, fork_servers, monkeypatch):
    def seated(data, game="rummy", **limits):
        if request.param == "sandboxed":
            return sandboxed(fork_servers, program(data), game, **limits)
        for name, value in limits.items():
            monkeypatch.setenv(f"CARDHALL_{name.upper()}", str(value))
        log = Log(9, Limits(**limits).log_bytes)
        return InProcessWasmPlayer(get_game(game), program(data), log)

    return seated


@pytest.mark.parametrize("name", NAMES)
def test_a_module_plays_as_its_python_twin_does(seat, name):
    others = ["greedy"] * (get_game(name).ladder_bots - 1)
    record = play(name, [seat(module(), name), *others])
    assert record.results.fouls == []
    assert record.digest() == play(name, [FIRST_LEGAL, *others]).digest()


@pytest.mark.parametrize("odd", [2**70, {1: "a"}, {"é": (0.5, None)}, [(1, 2)]])
def test_a_view_may_hold_any_plain_data(odd):
    state = RUMMY.start("odd", 2, RUMMY.read_options({}))
    view = replace(state.view(0), winner=odd)
    odd_state = SimpleNamespace(seat=0, asked=state.asked, view=lambda seat: view)
    _, line = Questioner(RUMMY, "bot.wasm").question([], odd_state)
    assert json.loads(line + b"}")["view"] == json.loads(json.dumps(as_json(view)))


def test_each_question_holds_the_view_with_only_the_new_events(seat):
    player = seat(ECHOING, "tarot", log_bytes=10**6)
    record = play("tarot", [player, "greedy", "greedy"], deals=2)
    questions = (json.loads(message.text) for message in player.log.messages)
    for game in record.results.games:
        own, history, fuel = record.match.seating(game.rotation).index(0), None, 4_000_000_001
        for state, _ in positions(record.match, game):
            if state.asked and state.seat == own:
                question, view = next(questions), state.view(own)
                assert list(question) == ["asked", "new_game", "view", "legal", "fuel"]
                assert (question["asked"], question["new_game"]) == (state.asked, history is None)
                history = (history or []) + question["view"]["history"]
                assert {**question["view"], "history": history} == as_json(view)
                assert question["legal"] == legal_moves(view)
                assert 3_900_000_000 < question["fuel"] < fuel
                fuel = question["fuel"]
    assert next(questions, None) is None


def test_a_match_uses_the_same_fuel_wherever_it_runs_and_whether_or_not_it_is_logged(fork_servers):
    players = [sandboxed(fork_servers, program(ECHOING), level=level) for level in (9, 9, 0)]
    players.append(InProcessWasmPlayer(RUMMY, program(ECHOING), Log(9)))
    for player in players:
        play("rummy", [player, "greedy"], deals=2)
    assert len({(player.usage.game_cpu, player.usage.worst_cpu) for player in players}) == 1
    assert players[0].log.text() == players[1].log.text() == players[3].log.text()
    assert players[0].usage.worst_cpu > 0


@pytest.mark.parametrize("name", MISBEHAVING)
def test_verdict(seat, name):
    parts = dict(MISBEHAVING[name])
    kind, _, pattern = parts.pop("verdict").partition(": ")
    seconds = 0.05 if name == "endless_line" else 0.01
    player = seat(module(**parts), game_seconds=seconds, memory_bytes=16 * 2**20)
    fouls = play("rummy", [player, "greedy"]).results.fouls
    assert [(foul.bot, foul.kind) for foul in fouls] == [(0, kind)] * 2
    assert re.match(f"bot.wasm: {pattern}", fouls[0].message), fouls[0].message


COMMAND = '(memory (export "memory") 1) (func (export "_start"))'


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (module()[:-20], "bot.wasm is not a valid WebAssembly module"),
        (
            f'(import "env" "print" (func)) {COMMAND}',
            "imports env.print, but a bot may import only",
        ),
        (f'(import "wasi_snapshot_preview1" "fd_read" (func)) {COMMAND}', "incompatible import"),
        ('(memory (export "memory") 1)', "must export _start and memory"),
        (COMMAND, "returned from main"),
        (COMMAND.replace(" 1)", " 3000)"), "used up its 128 MiB of memory"),
        (f"{COMMAND} (memory 1)", "multiple memories"),
        (f"{COMMAND} (func $spin (loop (br 0))) (start $spin)", "used up its 20,000,000 units"),
    ],
)
def test_a_bad_module_is_refused_with_the_cause(seat, data, cause):
    data = wat2wasm(f"(module {data})") if isinstance(data, str) else data
    with pytest.raises(FoulError, match=cause):
        seat(data, load_seconds=0.01).check_loads()


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("bot.wasm", b"(module)", "not a WebAssembly module"),
        ("bot.wasm", wat2wasm("(component)"), "is a component"),
        ("a.zip", zipped({"a.wasm": b"", "b.wasm": b""}), "name the one to play bot.wasm"),
        ("a.zip", zipped({"src/main.rs": b"fn main() {}"}), "`cardhall submit`"),
    ],
)
def test_a_bad_upload_is_refused_with_the_cause(name, data, cause):
    with pytest.raises(InputError, match=cause):
        program(data, name)


@pytest.mark.parametrize(
    ("files", "language"),
    [
        ({"bot.wasm": module(), "bot.c": b"int main() {}", "train.py": b""}, "wasm"),
        ({"mine.wasm": module(), "mine.cpp": b""}, "wasm"),
        ({"mine.py": PLAIN_BOT.encode(), "data.wasm": module()}, "python"),
        ({"mine.c": b'#include "rumplay.h"', "old.wasm": module()}, "c"),
    ],
)
def test_an_archive_with_a_module_gets_the_right_runtime(files, language):
    assert program(zipped(files), "mine.zip").language == language


@pytest.mark.slow
def test_a_module_passes_the_check_and_is_compiled_once(fork_servers, monkeypatch):
    compilations, real = [], wasm_player._collect
    monkeypatch.setattr(wasm_player._builds, "_kept", {})
    monkeypatch.setattr(wasm_player, "_collect", lambda *a: compilations.append(1) or real(*a))
    bot = program(module(text=r"move #1\n"))
    assert rehearse(RUMMY, "bot", bot, fork_servers, Limits()) == Verdict()
    assert len(compilations) == 1


@pytest.mark.slow
def test_a_compiler_that_takes_too_long_is_stopped(fork_servers):
    slow = module(more="(func (drop (i32.load (i32.const 0))))" * 60_000)
    with pytest.raises(FoulError, match="cannot be compiled: the compiler used more than its"):
        sandboxed(fork_servers, program(slow), wasm_compile_seconds=0.1).check_loads()


PIECES = st.sampled_from(
    [b"move ", b"#", b"\n", b"\r", b"1", b"[", b"]", b'"', b"NaN", b"\xff", b"-"]
)
OUTPUT = st.lists(PIECES | st.binary(max_size=4) | st.just(b"[" * 5000), max_size=12).map(b"".join)


@pytest.mark.slow
@settings(max_examples=300, derandomize=True, deadline=None)
@given(OUTPUT, st.integers(1, 9))
def test_any_output_gives_a_move_or_a_foul_however_it_is_cut(output, step):
    def outcome(size):
        questioner, answers, log = Questioner(RUMMY, "bot.wasm"), [], []
        questioner.question([], RUMMY.start("7", 2, RUMMY.read_options({})))
        console = Console(lambda answer: answers.append(answer) or b"?", log.append)
        try:
            console.read(1)
            for start in range(0, len(output), size):
                console.write(1, output[start : start + size])
            console.read(1)
            return repr(questioner.move(answers[-1])), log
        except FoulError as foul:
            return foul.kind, foul.message

    assert outcome(step * (1 + len(output) // 200)) == outcome(len(output) + 1)
