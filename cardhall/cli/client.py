"""cardhall login, submit and leaderboard"""

import sys
import time
from collections.abc import Callable, Iterator
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click

from cardhall.cli import output
from cardhall.cli.output import say
from cardhall.cli.server import RefusedError, Server, chosen_server, server_address, store_login
from referee.bots.limits import MIB, Limits
from referee.errors import InputError
from referee.payoffs import MeanPayoff, payoff_in_words
from worker.runtimes.registry import to_upload

_MOST_SENT = Limits(upload_bytes=256 * MIB, unpacked_bytes=256 * MIB, unpacked_files=100_000)
_LONGEST_PAUSE_SECONDS = 2
_PASSING_REFUSALS = (429, 502, 503, 504)


@click.command()
@click.argument("url")
@click.option("--name", help="Your account's name.  [default: ask]")
@click.option("--new", "is_new", is_flag=True, help="Make the account first.")
@click.option("--invite", metavar="CODE", default="", help="For a server where --new needs one.")
@output.json_option
def login(url: str, name: str | None, is_new: bool, invite: str, as_json: bool) -> None:
    """Sign in to a server, and keep its token for later commands.

    It asks for the password, or reads it from a pipe.

    \b
      cardhall login http://127.0.0.1:8000
      cardhall login https://cards.example --name ada --new
      cardhall login https://cards.example --name ada < password.txt
    """
    server = Server(server_address(url))
    name = name or _ask("Name")
    password = _ask("Password", hide_input=True, confirmation_prompt=is_new)
    body = {"name": name, "password": password} | ({"invite_code": invite} if invite else {})
    try:
        answer = server.post("/users" if is_new else "/tokens", body)
    except RefusedError as error:
        if is_new and error.status == HTTPStatus.CONFLICT:
            raise InputError(f"{error}; if it is yours, leave out --new") from None
        raise
    path = store_login(server._replace(token=_field(answer, "token")))
    if as_json:
        output.say_json({"url": server.url, "name": name, "file": str(path)})
    else:
        say(f"Signed in to {server.url} as {name}. The token is in {path}")


def _ask(what: str, **terms: Any) -> str:
    if sys.stdin.isatty():
        return str(click.prompt(what, err=True, **terms))
    if not (line := sys.stdin.readline().rstrip("\r\n")):
        raise InputError(f"no {what.lower()} was given; type it at a terminal, or pipe it in")
    return line


def _field(answer: dict[str, Any], name: str) -> Any:
    if name not in answer:
        raise InputError(f"the answer has no {name!r}, so that is not a Cardhall server")
    return answer[name]


@click.command()
@click.argument("game_name", metavar="GAME")
@click.argument("path", metavar="BOT", type=Path)
@click.option("--name", help="The same name again makes a new version.  [default: the file's]")
@output.json_option
def submit(game_name: str, path: Path, name: str | None, as_json: bool) -> None:
    """Upload a bot and wait for the verdict. Exits 2 if it is rejected.

    BOT is a source file, a notebook, a .zip or .tar.gz file, or a folder.

    \b
      cardhall submit rummy mine.py
      cardhall submit tarot my_folder --name counter
    """
    send_bot(chosen_server(), "/bots", {"game": game_name, "name": name or ""}, path, as_json)


def send_bot(server: Server, route: str, fields: dict[str, str], path: Path, as_json: bool) -> None:
    """Upload, wait for the verdict and print it."""
    filename, content = packed(path)
    with output.progress_line() as show:
        show(0, f"Uploading {filename}")
        bot = wait_for_check(server, server.upload(route, fields, filename, content), show)
    page, title = f"{server.url}/bots/{bot['id']}", f"{bot['name']}, version {bot['version']},"
    if as_json:
        output.say_json({**bot, "url": page})
    if bot["status"] == "rejected":
        raise InputError(f"{title} is rejected: {bot['error']}")
    if not as_json:
        say(f"{title} is accepted. Follow it at {page}")
        if bot["warning"]:
            say(f"Warning: {bot['warning']}")


def packed(path: Path) -> tuple[str, bytes]:
    # The server may allow more than this machine's settings do, and says so if it does not.
    return to_upload(path, _MOST_SENT)


def wait_for_check(
    server: Server, bot: dict[str, Any], show: Callable[[float, str], None]
) -> dict[str, Any]:
    started = time.monotonic()
    while _field(bot, "status") == "checking":
        waited = time.monotonic() - started
        show(0.5, f"Waiting for the check of bot {bot['id']}: {waited:.0f} s")
        time.sleep(min(0.2 + waited / 10, _LONGEST_PAUSE_SECONDS))
        try:
            bot = server.get(f"/bots/{bot['id']}")
        except RefusedError as error:
            if error.status not in _PASSING_REFUSALS:
                raise
    return bot


@click.command()
@click.argument("game_name", metavar="GAME")
@click.option("--server", "url", metavar="URL", help="[default: the one you signed in to]")
@click.option("--top", type=click.IntRange(1), metavar="N", help="Only the best N.")
@output.json_option
def leaderboard(game_name: str, url: str | None, top: int | None, as_json: bool) -> None:
    """Show a game's leaderboard.

    \b
      cardhall leaderboard rummy --top 10
      cardhall leaderboard tarot --server https://cards.example --json
    """
    # A leaderboard is public, so no token is sent: an expired one would be refused.
    server, entries, page = Server(chosen_server(url).url), list[dict[str, Any]](), 1
    while True:
        answer = server.get(f"/games/{quote(game_name, safe='')}/leaderboard?page={page}")
        entries += _field(answer, "entries")
        if not answer.get("next") or (top and len(entries) >= top):
            break
        page += 1
    if as_json:
        output.say_json({"game": game_name, "entries": entries[:top]})
    else:
        say("\n".join(_board_lines(entries[:top])))


def _board_lines(entries: list[dict[str, Any]]) -> Iterator[str]:
    rows = [("rank", "bot", "owner", "elo", "95% interval", "payoff", "deals", "")]
    rows += [
        (
            f"{'=' * e['tied']}{e['rank']}",
            e["name"],
            e["owner"],
            f"{e['elo']:.0f}",
            "fixed" if e["low"] == e["high"] else f"{e['low']:.0f} to {e['high']:.0f}",
            payoff_in_words(*map(e.get, MeanPayoff._fields)),
            f"{e['deals']:,}",
            ", ".join(mark for mark in ("provisional", "paused") if e[mark]),
        )
        if e["deals"]
        else ("-", e["name"], e["owner"], "", "", "", "0", "has not played yet")
        for e in entries
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, "><<>>>><", widths, strict=True)
        yield "  ".join(f"{cell:{side}{width or ''}}" for cell, side, width in cells).rstrip()
    if any(entry["tied"] and entry["deals"] for entry in entries):
        yield "\nBots marked = cannot yet be told apart."
