"""`cardhall duel`, and the spreading of blocks over cores."""

import os
import pty
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest

from referee.bots.limits import Limits
from referee.duel import DuelTerms, Score
from referee.games import NAMES, get_game
from referee.match import Match
from referee.records.outcome import Outcome
from sandbox.errors import SandboxError
from tests.commands import (
    COMMAND,
    PLAIN_BOT,
    cardhall,
    cardhall_json,
    environment,
    without_cpu,
    write_bot,
)
from tests.playing import play, program_of, sandboxed
from tests.servers import gone, wait_for
from worker import blocks
from worker.seats.matches import play_sandboxed
from worker.seats.parallel import map_in_parallel

QUICK = ("duel", "dice", "house:greedy", "house:random", "--option", "ranks=3", "--seed", 7)


@pytest.mark.slow
def test_the_result_is_the_same_on_any_number_of_cores_and_on_the_server(service):
    one, three = (cardhall_json(*QUICK, "--cap", 410, "--cores", cores) for cores in (1, 3))
    assert one == three
    assert one["verdict"] == "better"
    assert 0 < one["low"] < one["elo"] < one["high"]

    author = service.user()
    bots = {"new": author.house("greedy", "dice"), "old": author.house("random", "dice")}
    duel = author.post("/duels", {**bots, "seed": 7, "cap": 410, "options": {"ranks": 3}})
    duel = author.until(f"/duels/{duel['id']}", "finished", "failed")
    shared = (one.keys() & duel.keys()) - {"new", "old"}
    assert {"verdict", "elo", "wins", "seed"} < shared
    assert {name: duel[name] for name in shared} == {name: one[name] for name in shared}


@pytest.mark.slow
@pytest.mark.parametrize("game", NAMES)
def test_swapping_new_and_old_mirrors_the_score(game):
    terms = DuelTerms(get_game(game), "7", cap=2)

    def score(**bots):
        table = [bots.get(role, "greedy") for role in terms.roles]
        return terms.add(Score(), Outcome.of(play(game, table, deals=2)))[1:4]

    assert score(new="greedy", old="random") == score(new="random", old="greedy")[::-1]
    assert score(new="random", old="random") == (0, 2, 0)


@pytest.mark.slow
def test_empty_seats_get_house_bots_and_the_cap_is_reported():
    run = cardhall("duel", "tarot", "house:random", "house:random", "--cap", 2)
    assert "No difference found between" in run.stdout
    assert "The cap came first" in run.stdout
    assert run.stderr == ""


@pytest.mark.slow
def test_a_forfeit_stops_the_duel(tmp_path):
    broken = write_bot(tmp_path, PLAIN_BOT.replace("hand[0]", "99"))
    result = cardhall_json("duel", "rummy", "house:greedy", broken)
    assert (result["verdict"], result["forfeited_by"], result["elo"]) == ("forfeit", ["old"], None)
    assert result["fouls"] == {"new": 0, "old": 3}
    assert "returned 99" in result["foul_messages"][0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["missing.py"], "cannot read missing.py"), (["house:random", "--cap", 0], "cap is 1 to")],
)
def test_bad_duels_are_refused(arguments, cause):
    assert cause in cardhall("duel", "rummy", "house:greedy", *arguments, expect=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_terminal_shows_progress_and_no_process_outlives_the_command(how):
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [*COMMAND, "duel", "rummy", "house:random", "house:expert", "--cores", "2"],
        stderr=terminal,
        env=environment(),
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        os.close(terminal)
        assert b"playing the first deals" in os.read(screen, 1000)
        # Its own fork server, two parallel processes with a fork server each, and at least one bot.
        tree = psutil.Process(command.pid)
        everyone = wait_for(lambda: len(found := tree.children(recursive=True)) > 5 and found)
        os.killpg(command.pid, how)
    assert command.returncode == (130 if how == signal.SIGINT else -how)
    wait_for(lambda: all(map(gone, everyone)), 10)
    with open(screen, "rb", buffering=0) as rest, suppress(OSError):
        assert b"Traceback" not in rest.read(10_000)


@pytest.mark.slow
@pytest.mark.parametrize("log_bytes", [50, 301, 10**6])
def test_spread_blocks_give_the_games_and_logs_of_one_core(fork_servers, monkeypatch, log_bytes):
    talker = PLAIN_BOT + "\ndef newgame(you, hand):\n    print('♣♣♣♣♣', hand)\n"
    match = Match(get_game("rummy"), 2, "7", deals=7, block_size=2)
    alone, together = (
        [sandboxed(fork_servers, bot, log_bytes=log_bytes) for bot in (talker, "greedy")]
        for _ in range(2)
    )
    specs = [
        blocks.BotSpec(program_of(match.game, bot), Limits(log_bytes=log_bytes), 9)
        for bot in (talker, "greedy")
    ]
    monkeypatch.setattr(blocks, "usable_cores", lambda: 3)
    results = blocks.play_on_all_cores(match, specs, together, fork_servers)
    assert results == play_sandboxed(match, alone)
    assert together[0].log.messages == alone[0].log.messages != []
    assert [p.decisions for p in together] == [p.decisions for p in alone]


@pytest.mark.slow
def test_play_gives_one_digest_spread_or_trusted():
    command = ("play", "dice", "house:greedy", "--option", "ranks=3", "--seed", 7, "--deals", 310)
    assert without_cpu(cardhall_json(*command)) == without_cpu(cardhall_json(*command, "--trusted"))


@pytest.mark.parametrize(
    ("trouble", "cause"), [(lambda: os._exit(1), "was killed"), (lambda: 1 / 0, "by zero")]
)
def test_a_process_that_fails_is_reported(fork_servers, trouble, cause):
    with pytest.raises((SandboxError, ZeroDivisionError), match=cause):
        list(
            map_in_parallel(lambda piece, _: piece == 2 and trouble(), 5, 2, "rummy", fork_servers)
        )
