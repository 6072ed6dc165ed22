"""From source to a ranked bot, with real toolchains."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from referee.bots.limits import Limits
from referee.bots.uploads import open_upload
from referee.games import NAMES, get_game
from tests.commands import cardhall, cardhall_json, environment, without_cpu
from tests.playing import play, sandboxed
from tests.servers import require
from tests.wasm.modules import module
from worker.runtimes.registry import read_program, starter, to_upload, unpack

SUFFIXES = {"c": ".c", "cpp": ".cpp", "rust": ".rs"}


@pytest.fixture
def toolchains():
    require(shutil.which("wasm-ld"), "clang lld wasi-libc libc++-dev-wasm32")
    require(shutil.which("rustc"), "rustc libstd-rust-dev-wasm32")


@pytest.mark.slow
@pytest.mark.parametrize("language", SUFFIXES)
def test_a_starter_is_built_and_plays_every_game(toolchains, fork_servers, tmp_path, language):
    advice = cardhall("new", "tarot", "--language", language, cwd=tmp_path).stdout
    command = [*advice.partition("Try it: cardhall ")[2].split(), "--deals", 2, "--seed", 1]
    played = cardhall_json(*command, cwd=tmp_path)
    assert not any(bot["fouls"] for bot in played["bots"])
    assert cardhall_json("build", command[2], cwd=tmp_path) == {"file": "tarot_bot.wasm"}
    command[2] = "tarot_bot.wasm"
    assert without_cpu(cardhall_json(*command, "--trusted", cwd=tmp_path)) == without_cpu(played)
    built = read_program(tmp_path / "tarot_bot.wasm", Limits())
    for name in NAMES:
        # The starters of the games differ only in their first comment.
        source = starter(get_game(name), f"bot{SUFFIXES[language]}").decode()
        if "rumplay.h" not in source:
            assert (
                source.partition("\n\n")[2]
                in (tmp_path / f"tarot_bot{SUFFIXES[language]}").read_text()
            )
        others = ["greedy"] * (get_game(name).ladder_bots - 1)
        assert play(name, [sandboxed(fork_servers, built, name), *others]).results.fouls == []


@pytest.mark.slow
def test_files_clocks_and_randomness_work_and_repeat(toolchains, fork_servers, tmp_path):
    (tmp_path / "mine/data").mkdir(parents=True)
    (tmp_path / "mine/data/weights.txt").write_text("1 2 xyz")
    (tmp_path / "mine/weights.cpp").write_text("int weight() { return 7; }")
    shutil.copy(Path(__file__).parent / "fixtures/library.cpp", tmp_path / "mine")
    name, data = to_upload(tmp_path / "mine", Limits())
    sent = set(open_upload(name, data, Limits()).files)
    assert (name, sent) == (
        "mine.zip",
        {"bot.wasm", "library.cpp", "weights.cpp", "data/weights.txt"},
    )
    logs = []
    for seed in "112":
        player = sandboxed(fork_servers, unpack(name, data, Limits()))
        assert play("rummy", [player, "greedy"], seed=seed).results.fouls == []
        logs.append(player.log.text().splitlines())
    assert b".debug_info" not in unpack(name, data, Limits()).files["bot.wasm"]
    assert logs[0][0] == "xyz 7 weights.txt 1 7 7fc00000"
    assert logs[0] == logs[1] != logs[2]
    assert 200 < int(logs[0][1].split()[1]) < 270


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source", "told"),
    [
        ("a.cpp", "int main() {\n  return x; }", "a.cpp:2:10: error"),
        (
            "a.c",
            "__attribute__((noinline)) void pick() { __builtin_trap(); }\nint main() { pick(); }",
            "(in pick)",
        ),
        ("a.rs", "fn main() { x }", "cannot find value `x`"),
        (
            "a.rs",
            "fn pick() { panic!(); }\nfn main() { pick() }",
            "crash: bot.wasm: trapped: abort",
        ),
        (
            "a.rs",
            'fn main() { println!("{:p}", vec![1u8; 1 << 28].as_ptr()) }',
            "memory: bot.wasm: used up its 128 MiB of memory",
        ),
    ],
)
def test_a_fault_in_the_source_is_named(toolchains, tmp_path, name, source, told):
    (tmp_path / name).write_text(source)
    assert told in cardhall("check", "dice", tmp_path / name, expect=2).stderr


@pytest.mark.slow
def test_a_crate_is_built_by_cargo_and_its_target_folder_is_not_sent(toolchains, tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/main.rs").write_bytes(starter(get_game("dice"), "main.rs"))
    (tmp_path / "Cargo.toml").write_text('[package]\nname="mine"\nversion="0.1.0"\nedition="2021"')
    assert cardhall_json("check", "dice", tmp_path)["status"] == "active"
    sent = open_upload(*to_upload(tmp_path, Limits()), Limits()).files
    assert set(sent) == {"bot.wasm", "Cargo.toml", "Cargo.lock", "src/main.rs"}


@pytest.mark.parametrize(
    ("name", "advice"), [("a.cpp", "apt install clang"), ("a.rs", "rustup target")]
)
def test_without_a_toolchain_it_says_what_to_install(tmp_path, name, advice):
    (tmp_path / name).write_text("int main() {}")
    assert advice in cardhall("build", tmp_path / name, expect=2, PATH=str(tmp_path)).stderr


def test_a_module_plays_with_the_same_digest_where_there_is_no_sandbox(tmp_path):
    (tmp_path / "bot.wasm").write_bytes(module())
    command = ["play", "dice", "bot.wasm", "house:greedy", "--deals", "2", "--seed", "1"]
    program = (
        "import sys, wasmtime, click, cardhall.cli.main\n"
        "sys.platform = 'darwin'\n"
        "sys.modules.update(dict.fromkeys(['sandbox.host', 'sandbox.inside', 'worker.seats']))\n"
        "cardhall.cli.main.main()"
    )
    elsewhere = [sys.executable, "-c", program, *command, "--json"]
    printed = subprocess.check_output(elsewhere, cwd=tmp_path, env=environment(), text=True)
    assert cardhall_json(*command, cwd=tmp_path)["digest"] in printed
