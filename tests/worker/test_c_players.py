"""C players on the real compiler, in the real sandbox."""

import random
import re
import socket

import pytest

from referee.bots.limits import Limits
from referee.errors import FoulError, InputError
from referee.games import get_game
from sandbox.c import compiler
from sandbox.errors import SandboxError
from tests import c_players
from tests.c_players import FIXTURES, SECRET, c_program, needs_cc, powering_up
from tests.commands import PLAIN_BOT, cardhall, cardhall_json, write_bot
from tests.playing import play, sandboxed
from worker.rehearsal import Verdict, rehearse
from worker.runtimes import compiled
from worker.runtimes.c import builds as c_builds
from worker.runtimes.registry import unpack

pytestmark = needs_cc
open_folder = c_players.open_folder
RUMMY = get_game("rummy")
TWIN = (FIXTURES / "twin.c").read_text(encoding="utf-8")


def each_fixture(folder):
    paths = sorted((FIXTURES / folder).glob("*.c"))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def twin(name="twin.c", data=None):
    return unpack(name, data or TWIN.encode(), Limits())


def fouls_of(player, deals=1):
    return play("rummy", [player, PLAIN_BOT], deals=deals).results.fouls


def assert_verdict(path, foul):
    """A fixture's first line is `// kind: message`, where `...` stands for any text."""
    kinds, message = path.read_text().partition("\n")[0].removeprefix("// ").split(": ", 1)
    assert foul.kind in kinds.split("|"), foul.message
    assert re.search(".*".join(map(re.escape, message.split(" ... "))), foul.message, re.DOTALL)
    assert foul.message.startswith(path.name)
    assert SECRET not in foul.message


@pytest.fixture
def aimed(open_folder):
    """Gives a fixture's program, aimed at a canary and a listener that must stay untouched."""
    canary = open_folder / "canary"
    canary.write_text(f"{SECRET} and more\n")
    canary.chmod(0o666)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = str(listener.getsockname()[1])
        yield lambda path: c_program(
            path.read_text().replace("@CANARY@", str(canary)).replace("@PORT@", port), path.name
        )
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert canary.read_text() == f"{SECRET} and more\n"


@pytest.fixture
def compilations(monkeypatch):
    """The sources compiled from here on, by a worker that has none kept."""
    c_builds._compiler()
    seen, real = [], compiler.Compiler.compile

    def counted(self, source, *terms):
        seen.append(source.files[source.units[0]])
        return real(self, source, *terms)

    monkeypatch.setattr(compiler.Compiler, "compile", counted)
    monkeypatch.setattr(c_builds._builds, "_kept", {})
    return seen


@pytest.mark.slow
@each_fixture("refused")
def test_refused_before_play(fork_servers, aimed, path):
    with pytest.raises(FoulError) as refusal:
        sandboxed(fork_servers, aimed(path), c_compile_seconds=1).check_loads()
    assert_verdict(path, refusal.value)


@pytest.mark.slow
@each_fixture("fouls")
def test_foul_in_play(fork_servers, aimed, path):
    fouls = fouls_of(sandboxed(fork_servers, aimed(path), game_seconds=0.2))
    assert {foul.bot for foul in fouls} == {0}
    assert_verdict(path, fouls[0])


@each_fixture("honest")
def test_honest_code_plays(fork_servers, path):
    player = sandboxed(fork_servers, c_program(path.read_text(), path.name))
    player.check_loads()
    assert fouls_of(player) == []


@pytest.mark.slow
@pytest.mark.parametrize(("level", "seats"), [(0, 2), (5, 3), (9, 2)])
def test_twins_give_the_same_digest_and_log(fork_servers, level, seats):
    python = (FIXTURES / "twin.py").read_text(encoding="utf-8")
    players = [sandboxed(fork_servers, bot, level=level) for bot in (twin(), python)]
    records = [play("rummy", [p, *["random"] * (seats - 1)], deals=2) for p in players]
    assert records[0].results.fouls == []
    assert records[0].digest() == records[1].digest()
    assert players[0].log.messages == players[1].log.messages
    levels = {message.level for message in players[0].log.messages}
    assert levels == {used for used in (4, 5, 6) if used <= level}


def numbers_drawn(fork_servers, seed, first=""):
    program = powering_up(f'{first} for (int i = 0; i < 2000; i++) debugmsg(1, "%d", rand());')
    player = sandboxed(fork_servers, program)
    player._load(seed)
    player._inform([("powerup", (0,))])
    player.close()
    return list(map(int, player.log.text().split()))


def test_rand_gives_the_published_outputs_of_the_mersenne_twister(fork_servers):
    # The start of mt19937ar.out, by Matsumoto and Nishimura. rand() keeps the top 31 bits.
    published = [1067595299, 955945823, 477289528, 4107218783, 4228976476]
    drawn = numbers_drawn(fork_servers, 0x456_00000345_00000234_00000123)
    assert drawn[:5] == [number >> 1 for number in published]


@pytest.mark.parametrize("seed", [0, 1, 2**32, 2**96 - 1, 2**128 - 1, None])
def test_rand_equals_python_for_any_seed_and_after_srand(fork_servers, seed):
    python = random.Random(42 if seed is None else seed)
    drawn = numbers_drawn(fork_servers, seed or 0, "srand(42);" if seed is None else "")
    assert drawn == [python.getrandbits(31) for _ in range(2000)]


def test_the_heap_limit_is_a_setting(fork_servers):
    program = powering_up("free(realloc(malloc(600), 1000));")
    assert fouls_of(sandboxed(fork_servers, program, c_heap_bytes=1000)) == []
    assert fouls_of(sandboxed(fork_servers, program, c_heap_bytes=999))[0].kind == "memory"


def test_a_flood_of_messages_is_cut_and_is_no_foul(fork_servers):
    program = powering_up('for (int i = 0; i < 1000000; i++) debugmsg(1, "\\xff%100000d", i);')
    player = sandboxed(fork_servers, program, log_bytes=500)
    assert fouls_of(player) == []
    assert player.log.messages[-1].text == "[log cut at 500 bytes]"


def test_the_compiler_gives_no_time_away(fork_servers):
    player = sandboxed(fork_servers, powering_up("debugmsg(1, __DATE__ __TIME__ __TIMESTAMP__);"))
    fouls_of(player)
    assert player.log.messages[0].text == "Jan  1 197000:00:00Thu Jan  1 00:00:00 1970"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("-o @my bot (2).C", TWIN.replace("\n", "\r\n").encode("utf-8-sig")),
        ('jouéur "1".c', TWIN.replace("\n", "\r").rstrip().encode("utf-16")),
        ("runtime.c", (TWIN.replace("♣", "é") + "\x1a").encode("cp1252")),
    ],
    ids=["utf-8-sig", "utf-16", "cp1252"],
)
def test_any_way_of_saving_gives_the_same_match(fork_servers, name, data):
    clean, saved = (
        play("rummy", [sandboxed(fork_servers, bot), PLAIN_BOT])
        for bot in (twin(), twin(name, data))
    )
    assert saved.results.fouls == []
    assert saved.digest() == clean.digest()


@pytest.mark.slow
def test_a_version_is_compiled_once(fork_servers, compilations):
    assert rehearse(RUMMY, "twin", twin(), fork_servers, Limits()) == Verdict()
    assert fouls_of(sandboxed(fork_servers, twin())) == []
    assert len(compilations) == 1


@pytest.mark.slow
def test_the_least_recently_used_build_is_dropped(fork_servers, compilations, monkeypatch):
    a, b, c = (powering_up(f"rand(); /* {letter} */") for letter in "abc")
    size = len(c_builds.build_upload(RUMMY, a, fork_servers, Limits()).image)
    monkeypatch.setattr(compiled, "KEPT_BYTES", 2 * size)
    for program in (b, a, c, a, b):
        c_builds.build_upload(RUMMY, program, fork_servers, Limits())
    assert [re.search(rb"/\* (.)", source)[1] for source in compilations] == [
        b"a",
        b"b",
        b"c",
        b"b",
    ]


def test_a_missing_compiler_rejects_an_upload_but_is_our_fault_in_a_match(
    fork_servers, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    c_builds._compiler.cache_clear()
    program = powering_up("/* never compiled */")
    assert "no cc on PATH" in rehearse(RUMMY, "bot", program, fork_servers, Limits()).error
    with pytest.raises(SandboxError, match="no cc on PATH"):
        fouls_of(sandboxed(fork_servers, program))


@pytest.mark.slow
def test_an_accepted_player_that_no_longer_compiles_is_our_fault(fork_servers):
    with pytest.raises(SandboxError, match="does not compile"):
        fouls_of(sandboxed(fork_servers, powering_up("not C")))


def test_a_game_without_a_header_takes_no_c(fork_servers):
    game = get_game("dice")
    with pytest.raises(InputError, match="dice takes C only as a WebAssembly module"):
        c_builds.build_upload(game, twin(), fork_servers, Limits())


@pytest.mark.slow
def test_the_starter_plays_from_the_command_line(tmp_path):
    cardhall("new", "rummy", "--language", "c", cwd=tmp_path)
    bots = ("rummy_bot.c", "house:random")
    result = cardhall_json("play", "rummy", *bots, "--deals", 10, "--seed", 1, cwd=tmp_path)
    assert result["bots"][0]["fouls"] == []
    assert result["bots"][0]["points"] >= 9


@pytest.mark.slow
def test_without_a_compiler_python_plays_and_the_rest_says_what_is_missing(tmp_path):
    cardhall("play", "rummy", write_bot(tmp_path, PLAIN_BOT), "house:random", "--deals", 1, PATH="")
    refusal = cardhall("play", "rummy", FIXTURES / "twin.c", "house:random", PATH="", expect=2)
    assert "no cc on PATH" in refusal.stderr
    report = cardhall_json("doctor", PATH="")
    (wall,) = [wall for wall in report["walls"] if wall["name"] == "C compiler"]
    assert report["safe"]
    assert not wall["holds"]
    assert "install gcc" in wall["remedy"]


@pytest.mark.slow
def test_python_play_imports_nothing_of_the_compiler():
    bots = ("house:random", "house:random")
    imported = cardhall("play", "rummy", *bots, "--deals", 1, PYTHONPROFILEIMPORTTIME="1").stderr
    assert "worker.seats.player" in imported
    assert not re.search(r"sandbox\.c\b", imported)
