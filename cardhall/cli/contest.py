"""cardhall contest"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from cardhall.cli import output
from cardhall.cli.client import send_bot
from cardhall.cli.output import say
from cardhall.cli.server import Server, chosen_server
from cardhall.local.records import check_writable, save
from referee.games import get_game
from referee.pairs import numbers_in, pairs_in

_contest = click.argument("number", metavar="CONTEST", type=click.IntRange(1))
_target = click.argument("target", metavar="FILE", type=Path)


@click.group()
@click.option("--server", "url", metavar="URL", help="[default: the one you signed in to]")
@click.pass_context
def contest(context: click.Context, url: str | None) -> None:
    """Run or enter a contest on a server, after `cardhall login`.

    \b
      cardhall contest create rummy "Spring cup" --deadline 2031-03-01T18:00+01:00
      cardhall contest join 1
      cardhall contest submit 1 mine.py
    """
    if not {"-h", "--help"} & set(sys.argv):
        context.obj = chosen_server(url)


@contest.command()
@click.argument("game")
@click.argument("name")
@click.option("--deadline", required=True, help='Such as "2031-03-01T18:00 Europe/Paris".')
@click.option("--invite-only", is_flag=True, help="Joining takes a code, which this prints.")
@click.option("--deals", type=int, help="In each match of the final.  [default: 100]")
@click.option("--seats", type=int, help="[default: as on the game's ladder]")
@output.game_options
@click.option("--limit", "limits", multiple=True, metavar="K=V", help="Such as game_seconds=0.5.")
@output.json_option
@click.pass_obj
def create(
    server: Server, /, options: Sequence[str], limits: Sequence[str], as_json: bool, **terms: Any
) -> None:
    """Create a contest. This takes the organiser role."""
    body = {name: value for name, value in terms.items() if value is not None}
    body["options"] = get_game(terms["game"]).read_options(pairs_in(options))
    _print_contest(server.post("/contests", {**body, "limits": numbers_in(limits)}), as_json)


@contest.command("list")
@click.option("--page", type=click.IntRange(1), default=1)
@output.json_option
@click.pass_obj
def list_contests(server: Server, page: int, as_json: bool) -> None:
    """List the contests, the newest first."""
    found = server.get(f"/contests?page={page}")
    _print_rows(found, found["items"], ["id", "name", "game", "deadline", "status"], as_json)


@contest.command()
@_contest
@output.json_option
@click.pass_obj
def show(server: Server, number: int, as_json: bool) -> None:
    """Show a contest's terms, and the cost or the progress of its final."""
    _print_contest(server.get(f"/contests/{number}"), as_json)


@contest.command()
@_contest
@click.option("--code", default="", help="The invite code, if it takes one.")
@click.pass_obj
def join(server: Server, number: int, code: str) -> None:
    """Join a contest. Its organiser will be able to download your entry's source."""
    joined = server.post(f"/contests/{number}/join", {"code": code})
    say(f"You have joined {joined['name']}. {joined['notice']}")
    say(f"Keep this commitment, to check the results against: {joined['commitment']}")


@contest.command()
@_contest
@click.argument("bot", type=Path)
@output.json_option
@click.pass_obj
def submit(server: Server, number: int, bot: Path, as_json: bool) -> None:
    """Upload your entry, and wait for its check. If it is rejected, any earlier one stands."""
    send_bot(server, f"/contests/{number}/entries", {}, bot, as_json)


@contest.command()
@_contest
@output.json_option
@click.pass_obj
def practice(server: Server, number: int, as_json: bool) -> None:
    """Show the practice leaderboard."""
    found = server.get(f"/contests/{number}/leaderboard?per_page=2000")
    columns = ["rank", "range", "name", "elo", "low", "high", "deals"]
    _print_rows(found, list(map(output.with_rank_in_words, found["entries"])), columns, as_json)


@contest.command()
@_contest
@click.argument("deadline")
@click.pass_obj
def extend(server: Server, number: int, deadline: str) -> None:
    """Move the deadline later. This opens a contest again that had too few entries."""
    _print_contest(server.post(f"/contests/{number}/extend", {"deadline": deadline}), as_json=False)


@contest.command()
@_contest
@click.pass_obj
def resume(server: Server, number: int) -> None:
    """Try again the matches of a stalled final."""
    _print_contest(server.post(f"/contests/{number}/resume", {}), as_json=False)


@contest.command()
@_contest
@click.option("--csv", "target", type=Path, metavar="FILE", help="Also save them as CSV.")
@output.json_option
@click.pass_obj
def results(server: Server, number: int, target: Path | None, as_json: bool) -> None:
    """Show the final's standings."""
    found = server.get(f"/contests/{number}/results")
    if target:
        _download(server, f"/contests/{number}/results.csv", target)
    columns = ["rank", "range", "entrant", "elo", "low", "high", "deals", "fouls"]
    _print_rows(found, list(map(output.with_rank_in_words, found["items"])), columns, as_json)


@contest.command()
@_contest
@_target
@click.pass_obj
def bundle(server: Server, number: int, target: Path) -> None:
    """Save the zip that `cardhall audit` checks."""
    _download(server, f"/contests/{number}/bundle", target)


@contest.command()
@_contest
@_target
@click.pass_obj
def sources(server: Server, number: int, target: Path) -> None:
    """Save a zip of every entry's source, as the organiser."""
    _download(server, f"/contests/{number}/sources", target)


def _print_rows(whole: Any, rows: Sequence[Any], columns: Sequence[str], as_json: bool) -> None:
    if as_json:
        output.say_json(whole)
        return
    table = [columns, *([str(row[name]) for name in columns] for row in rows)]
    widths = [max(map(len, cells)) for cells in zip(*table, strict=True)]
    for cells in table:
        say("  ".join(map(str.ljust, cells, widths)).rstrip())


def _print_contest(found: Any, as_json: bool) -> None:
    output.say_json(found) if as_json else say("\n".join(_describe(found)))


def _describe(found: Any) -> Iterator[str]:
    yield "Contest {id}: {name} ({game}, by {organiser})\nstatus: {status}".format_map(found)
    for name in ("trouble", "deadline", "invite_code", "commitment", "seed", "options", "limits"):
        if isinstance(value := found[name], dict):
            value = " ".join(f"{key}={setting}" for key, setting in value.items())
        if value:
            yield f"{name.replace('_', ' ')}: {value}"
    final = found["final"]
    yield f"entries: {found['entries']:,}"
    yield f"matches played: {final['finished']:,} of {final['matches']:,}"
    cpu = f", about {final['cpu_seconds']:,.0f} s of the bots' CPU" if final["cpu_seconds"] else ""
    yield f"cost: {final['games']:,} games{cpu}"


def _download(server: Server, path: str, target: Path) -> None:
    check_writable(target)
    save(server.download(path), target)
