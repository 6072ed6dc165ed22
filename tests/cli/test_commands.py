"""play, replay, new and check, as a user runs them."""

import os
import re
import shlex
import signal
import subprocess
import sys

import psutil
import pytest

from referee.games import NAMES, get_game
from tests.commands import (
    COMMAND,
    PLAIN_BOT,
    ROOT,
    cardhall,
    cardhall_json,
    environment,
    without_cpu,
    write_bot,
)
from tests.servers import gone, wait_for

CHATTY_BOT = (
    "from referee import debugmsg\n"
    + PLAIN_BOT
    + ("def newgame(you, hand):\n    print('printed \\x1b[2J')\n    debugmsg(6, 'level %d', 6)\n")
)


def test_json_is_one_object_of_the_documented_shape(tmp_path):
    bot = write_bot(tmp_path, CHATTY_BOT, "mine.py")
    played = cardhall_json("play", "rummy", bot, "house:greedy", "--seed", 7, "--deals", 3)
    assert list(played) == ["game", "seed", "decisions", "digest", "bots", "games"]
    assert [list(bot) for bot in played["bots"]] == 2 * [
        "name points share low high mean_payoff cpu_per_game worst_cpu log fouls".split()  # noqa: SIM905
    ]
    assert [(bot["name"], bot["points"], bot["log"], bot["fouls"]) for bot in played["bots"]] == [
        ("mine", 0, "", []),
        ("house:greedy", 3, "", []),
    ]
    assert [game["seats"] for game in played["games"]] == [[0, 1]] * 3 + [[1, 0]] * 3
    first = played["games"][0]
    assert first == {"deal": 0, "seed": "7", "seats": [0, 1], "payoffs": [-1, 1]} | {
        "rounds": first["rounds"]
    }
    # Greedy wins each game on its own move: seat 1 ends a round, and seat 0 half of one.
    assert played["decisions"] == sum(4 * game["rounds"] for game in played["games"]) - 2 * 3


@pytest.mark.slow
def test_each_debug_level_adds_its_part(tmp_path):
    command = ("play", "rummy", write_bot(tmp_path, CHATTY_BOT), "house:greedy", "--deals", 1)
    parts = {1: "won  lost  drawn", 2: "rotation 1, seed", 3: "2. bot returns", 4: "printed"}
    parts[6] = "level 6"
    for level in (1, 2, 3, 4, 5, 9):
        shown = cardhall(*command, "--debug", level, "--trusted").stdout
        assert [n for n, part in parts.items() if part in shown] == [n for n in parts if n <= level]
        assert "\x1b" not in shown


def test_a_foul_is_no_failure_and_its_command_reproduces_it(tmp_path):
    write_bot(
        tmp_path, PLAIN_BOT.replace("hand[0]", "hand[0] if round < 3 else 1 / 0"), "my bot.py"
    )
    played = cardhall_json("play", "rummy", "house:random", "my bot.py", "--deals", 2, cwd=tmp_path)
    foul = played["bots"][1]["fouls"][1]
    assert (foul["deal"], foul["kind"]) == (1, "crash")
    command = shlex.split(foul["message"].partition("To see it again: cardhall ")[2])
    for mode in ([], ["--trusted"]):
        shown = cardhall(*command, *mode, cwd=tmp_path).stdout
        assert "fouled in deal 1 (crash): my bot.py, line 6: ZeroDivisionError" in shown


@pytest.mark.slow
def test_replay_tells_what_play_told_and_runs_a_bot_to_its_first_difference(tmp_path):
    record, terms = tmp_path / "match.json", ("--deals", 2, "--seed", "x", "--debug", 3)
    played = cardhall("play", "rummy", "house:expert", "house:greedy", *terms, "--record", record)
    assert cardhall("replay", record).stdout.startswith(
        played.stdout.partition("house:expert used")[0]
    )
    assert "deal 0," not in cardhall("replay", record, "--deal", 1).stdout.lower()
    same = cardhall("replay", record, "--bot", "house:greedy", "--as", 1).stdout
    assert "played as house:greedy did" in same
    other = cardhall("replay", record, "--bot", "house:random", "--as", 1, "--deal", 1).stdout
    assert re.search(r"did not repeat the record: move \d+ of deal 1, rotation 0", other)
    for wrong, cause in [(["--bot", "x.py"], "--as 1 for house:greedy"), (["--deal", 2], "0 to 1")]:
        assert cause in cardhall("replay", record, *wrong, expect=2).stderr
    record.write_bytes(record.read_bytes()[:-100])
    assert "cut short" in cardhall("replay", record, "--verify", expect=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("play rumy house:greedy house:greedy", "did you mean rummy?"),
        ("play rummy house:greedy", "rummy seats 2 to 7 bots, but 1 was given"),
        ("play rummy house:greedy house:best", "there is no house:best"),
        ("play rummy house:greedy missing.py", "cannot read missing.py"),
        ("play rummy house:greedy broken.py", "broken.py, line 1: SyntaxError"),
        ("play rummy house:greedy broken.py --trusted", "broken.py, line 1: SyntaxError"),
        ("play rummy house:greedy house:greedy --deals 0", "1 to 1,000,000 deals"),
        ("play rummy house:greedy house:greedy --debug 10", "--debug"),
        ("play rummy house:greedy house:greedy --record no/such.json", "cannot write no/such.json"),
        ("play dice house:greedy --option ranks=2", "from 3 to 99"),
        ("play dice house:greedy --option ranks", "NAME=VALUE"),
        ("replay missing.json", "cannot read missing.json"),
        ("new rummy broken.py", "broken.py exists"),
        ("plya", "Did you mean play?"),
    ],
)
def test_a_mistake_exits_2_with_its_cause(tmp_path, line, cause):
    write_bot(tmp_path, "def (", "broken.py")
    run = cardhall(*line.split(), expect=2, cwd=tmp_path)
    assert (run.stdout, cause in run.stderr) == ("", True), run.stderr
    assert (tmp_path / "broken.py").read_text() == "def ("


@pytest.mark.slow
@pytest.mark.parametrize("game", NAMES)
def test_new_writes_a_starter_that_plays_alike_sandboxed_and_trusted(tmp_path, game):
    advice = cardhall("new", game, cwd=tmp_path).stdout.partition("Try it: cardhall ")[2]
    command = [*advice.split()[:-1], "house:expert", "--deals", 2, "--seed", 1]
    walled = cardhall_json(*command, cwd=tmp_path)
    assert without_cpu(walled) == without_cpu(cardhall_json(*command, "--trusted", cwd=tmp_path))
    assert not any(bot["fouls"] for bot in walled["bots"])


@pytest.mark.slow
@pytest.mark.parametrize("game", NAMES)
def test_the_search_starter_plays_within_its_time(tmp_path, game):
    advice = cardhall("new", game, "--style", "search", cwd=tmp_path).stdout
    command = advice.partition("Try it: cardhall ")[2].strip()
    assert command in (tmp_path / f"{game}_bot.py").read_text()
    played = cardhall_json(*command.split()[:-1], 1, "--seed", 1, cwd=tmp_path)
    assert not any(bot["fouls"] for bot in played["bots"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", ["docs/guides/bots.md", *(f"referee/games/{g}/manual.md" for g in NAMES)]
)
def test_the_bot_on_each_page_of_the_manual_is_accepted(tmp_path, page):
    source = re.search(r"```python\n(.+?)```", (ROOT / page).read_text(), re.DOTALL)[1]
    game = "rummy" if page == "docs/guides/bots.md" else page.split("/")[2]
    verdict = cardhall_json("check", game, write_bot(tmp_path, source))
    assert 0 < verdict.pop("cpu_per_game") <= verdict.pop("worst_cpu")
    assert verdict == {"status": "active", "error": None, "warning": None}


@pytest.mark.slow
@pytest.mark.parametrize("game", NAMES)
def test_a_person_is_seated_and_leaves_cleanly_at_the_end_of_input(game):
    others = ["house:greedy"] * (get_game(game).ladder_bots - 1)
    shown = cardhall("play", game, "human", *others, "--seed", 1, typed="?!\n").stdout
    assert "Not allowed" in shown
    assert shown.endswith("you have left the table.\n")


def test_a_person_plays_the_whole_solitaire_game():
    # Cards that are not held are refused at no cost, so trying each in turn gets through.
    deck = [str(100 * suit + rank) for suit in range(1, 5) for rank in range(1, 4)]
    typed = "\n".join(["2", "3", *[*deck, ""] * 40])
    shown = cardhall("play", "dice", "human", "--seed", 1, typed=typed).stdout
    assert "from 3 to 99" in shown
    assert re.search(r"The game is over after \d+ rounds", shown)


def test_ctrl_c_leaves_no_process(tmp_path):
    bot = write_bot(tmp_path, PLAIN_BOT.replace("return 1", "while True: pass"))
    with subprocess.Popen(
        [*COMMAND, "play", "rummy", bot, "house:greedy"],
        env=environment(CARDHALL_GAME_SECONDS="100"),
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        family = psutil.Process(run.pid).children
        everyone = wait_for(lambda: len(found := family(recursive=True)) == 3 and found)
        os.killpg(run.pid, signal.SIGINT)
        assert (run.wait(30), run.stderr.read().strip()) == (130, b"")
    wait_for(lambda: all(map(gone, everyone)), 10)


def run_without(modules, *arguments, cwd, before=""):
    program = f"import sys; sys.modules.update(dict.fromkeys({modules})); {before}"
    program += "import cardhall.cli.main; cardhall.cli.main.main()"
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.run(command, cwd=cwd, env=environment(), capture_output=True, text=True)


@pytest.mark.slow
def test_new_replay_and_trusted_play_need_nothing_of_linux(tmp_path):
    blocked = ["fcntl", "resource", "pwd", "grp", "termios", "pyseccomp", "gunicorn", "ladder"]
    blocked += ["sandbox.inside", "sandbox.host", "worker.seats", "worker.queue"]
    before = "import os; del os.fork, os.sched_getaffinity, os.geteuid, os.memfd_create; "
    for line in [
        "new rummy",
        "play rummy rummy_bot.py house:expert --deals 2 --trusted --record match.json",
        "replay match.json --verify",
        "replay match.json --html match.html",
        "replay match.json --bot rummy_bot.py --as 0 --trusted",
    ]:
        run = run_without(blocked, *line.split(), cwd=tmp_path, before=before)
        assert (run.returncode, run.stderr) == (0, "")
    before += "sys.platform = 'darwin'; "
    for line in ["play rummy rummy_bot.py house:greedy", "check rummy rummy_bot.py", "serve"]:
        run = run_without(blocked, *line.split(), cwd=tmp_path, before=before)
        assert (run.returncode, "needs Linux" in run.stderr) == (2, True), run.stderr


@pytest.mark.slow
def test_play_loads_no_web_database_or_queue_code(tmp_path):
    heavy = ["flask", "celery", "sqlalchemy", "pydantic", "numpy"]
    run = run_without(heavy, "play", "rummy", "house:greedy", "house:random", cwd=tmp_path)
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.slow
@pytest.mark.parametrize("rest", [["--help"], ["--bogus"], ["human", "human"]])
def test_a_fork_server_that_play_does_not_need_is_closed(rest):
    command = [sys.executable, "-X", "dev", "-m", "cardhall", "play", "rummy", *rest]
    done = subprocess.run(command, env=environment(), input="", capture_output=True, text=True)
    assert done.returncode == (2 if rest == ["--bogus"] else 0)
    assert "ResourceWarning" not in done.stderr
