"""login, submit and leaderboard against a real server, and progress on a terminal."""

import json
import os
import pty
import socket
import subprocess
from contextlib import suppress

import pytest

from tests.commands import COMMAND, PLAIN_BOT, cardhall, cardhall_json, environment, write_bot
from tests.servers import PASSWORD

pytestmark = pytest.mark.slow


@pytest.fixture
def login_file(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return tmp_path / "config/cardhall/login.json"


def refusal(*arguments, **terms):
    (line,) = cardhall(*arguments, expect=2, **terms).stderr.splitlines()
    return line


def test_login_submit_and_leaderboard(service, login_file, tmp_path):
    bot = write_bot(tmp_path, PLAIN_BOT.replace("return hand[0]", r"raise OSError('\x1b[2J')"))
    assert "cardhall login URL" in refusal("submit", "rummy", bot)
    cardhall("login", f"{service.url}/", "--new", typed=f"Émile\n{PASSWORD}\n")
    assert login_file.stat().st_mode & 0o777 == 0o600
    assert "401" in refusal("login", service.url, "--name", "Émile", typed="a wrong one\n")

    rejected = cardhall("submit", "rummy", bot, "--json", expect=2)
    assert json.loads(rejected.stdout)["status"] == "rejected"
    assert ("bot.py, line 6" in rejected.stderr, "\x1b" in rejected.stderr) == (True, False)

    (folder := tmp_path / "café").mkdir()
    write_bot(folder, PLAIN_BOT)
    accepted = cardhall("submit", "rummy", folder, "--json")
    assert accepted.stderr == ""
    entry = service.public.ranked(json.loads(accepted.stdout))
    assert (entry["name"], entry["owner"]) == ("café", "Émile")
    rows = [line.split() for line in cardhall("leaderboard", "rummy").stdout.splitlines()]
    assert ["café", "Émile"] in [row[1:3] for row in rows]
    assert len(cardhall_json("leaderboard", "rummy", "--top", 2)["entries"]) == 2

    login_file.write_text(json.dumps({"url": service.url, "token": "stale"}))
    assert f"run: cardhall login {service.url}" in refusal("submit", "rummy", bot)


def test_the_token_opens_a_private_match_and_goes_to_no_other_server(service, login_file):
    user = service.user()
    terms = {"new": user.house("greedy"), "old": user.house("random"), "cap": 2}
    duel = user.until(f"/duels/{user.post('/duels', terms)['id']}", "finished")
    match = f"{service.url}/matches/{duel['matches'][0]}"
    login_file.parent.mkdir(parents=True)
    login_file.write_text(json.dumps({"url": service.url, "token": user.token}))
    assert "Verified" in cardhall("replay", match, "--verify").stdout
    login_file.write_text(json.dumps({"url": service.url[:-1], "token": user.token}))
    assert "there is no match" in refusal("replay", match)
    assert "did you mean rummy" in refusal("leaderboard", "rumy", "--server", service.url)


def test_mistakes_get_one_line(login_file):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert "cannot reach" in refusal("leaderboard", "rummy", "--server", url)
        assert "no password" in refusal("login", url, "--name", "ada")
    assert "looks like http" in refusal("login", "cards")
    assert "--top" in cardhall("leaderboard", "rummy", "--tpo", 3, expect=2).stderr


@pytest.mark.parametrize("command", ["play", "replay"])
def test_progress_shows_on_a_terminal_only(command, tmp_path):
    record = str(tmp_path / "match.json")
    arguments = ["play", "rummy", *["house:greedy"] * 2, "--deals", "2", "--record", record]
    assert cardhall(*arguments).stderr == ""
    if command == "replay":
        arguments = ["replay", record, "--verify"]
        assert cardhall(*arguments).stderr == ""
    ours, theirs = pty.openpty()
    terms = {"stdout": subprocess.DEVNULL, "stderr": theirs, "env": environment()}
    subprocess.run([*COMMAND, *arguments], check=True, **terms)
    os.close(theirs)
    shown = b""
    with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while piece := terminal.read(4096):
            shown += piece
    assert b"0 of 4 games" in shown
    assert shown.endswith(b"\r\x1b[K")
