"""cardhall contest"""

import math
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from cardhall.cli import course, output
from cardhall.cli.client import send_bot
from cardhall.cli.contest_parts import contest_number, print_rows, save_from
from cardhall.cli.output import say
from cardhall.cli.server import Server, chosen_server
from referee.games import get_game
from referee.pairs import numbers_in, pairs_in
from referee.payoffs import MeanPayoff, payoff_in_words
from referee.wording import count, rough_duration

_SHOWN = (
    "trouble",
    "warning",
    "deadline",
    "own_deadline",
    "private",
    "staff",
    "invite_code",
    "final_deals",
    "commitment",
    "seed",
    "options",
    "limits",
)
_REVIEW = (
    "deadline: {deadline}, which is {deadline_utc}\n"
    "cost with {entries:,} entries: {matches:,} matches, {games:,} games, "
    "at most {cpu_seconds:,.0f} s of the bots' CPU"
)
_target = click.argument("target", metavar="FILE", type=Path)
_final_deals = click.option(
    "--final-deals",
    type=int,
    metavar="N",
    help="The most deals that an entrant plays in the final, on average.",
)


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
@click.option("--private", is_flag=True, help="Outsiders see nothing of it.")
@click.option("--team-size", type=int, metavar="N", help="[default: 1]")
@click.option("--review", "entries", type=int, metavar="N", help="Only check it, for N entries.")
@click.option("--deals", type=int, help="In each match of the final.  [default: 100]")
@_final_deals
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
    body["options"] = _read_options(terms["game"], options)
    body["limits"] = numbers_in(limits)
    if "entries" not in body:
        _print_contest(server.post("/contests", body), as_json)
        return
    found = server.post("/contests/review", body)
    output.say_json(found) if as_json else say(
        "\n".join([_REVIEW.format_map(found), *_time(found)])
    )


@contest.command()
@contest_number
@click.option("--name")
@click.option("--deadline")
@click.option("--invite-only/--no-invite-only", default=None)
@click.option("--private/--public", default=None)
@click.option("--team-size", type=int, metavar="N")
@click.option("--deals", type=int)
@_final_deals
@click.option("--seats", type=int)
@output.game_options
@click.option("--limit", "limits", multiple=True, metavar="K=V")
@click.pass_obj
def edit(
    server: Server, /, number: int, options: Sequence[str], limits: Sequence[str], **terms: Any
) -> None:
    """Change a contest's terms, until its first entry."""
    terms["options"] = _read_options(server.get(f"/contests/{number}")["game"], options)
    _change(server, number, "terms", **terms, limits=numbers_in(limits))


def _read_options(game: str, words: Sequence[str]) -> dict[str, int]:
    """Without options, a game need only be on the server."""
    named = pairs_in(words)
    values = get_game(game).read_options(named) if named else {}
    return {name: value for name, value in values.items() if name in named}


@contest.command()
@contest_number
@click.option("--hours", type=float, help="The budget that fits them on the present workers.")
@_final_deals
@click.option("--round-robin", is_flag=True, help="No budget: every pair meets.")
@click.pass_obj
def budget(
    server: Server, number: int, hours: float | None, final_deals: int | None, round_robin: bool
) -> None:
    """Set how much the final may cost, until it begins."""
    if (hours is not None) + (final_deals is not None) + round_robin != 1:
        raise click.UsageError("give one of --hours, --final-deals and --round-robin")
    if hours is None:
        _change(server, number, "budget", final_deals=final_deals)
    elif math.isfinite(hours):
        _change(server, number, "budget", hours=hours)
    else:
        raise click.UsageError(f"--hours takes a number, not {hours}")


@contest.command()
@contest_number
@click.pass_obj
def cancel(server: Server, number: int) -> None:
    """Cancel a contest for good, before its final is over."""
    _change(server, number, "cancel")


@contest.command()
@contest_number
@click.argument("name")
@click.option("--remove", is_flag=True)
@click.pass_obj
def staff(server: Server, number: int, name: str, remove: bool) -> None:
    """Let a user read entries, logs and grades, and grant extensions."""
    _change(server, number, "staff", name=name, remove=remove)


@contest.command()
@contest_number
@click.argument("name")
@click.pass_obj
def hand_over(server: Server, number: int, name: str) -> None:
    """Make another user the organiser. You stay on the staff."""
    _change(server, number, "hand-over", name=name)


@contest.command()
@contest_number
@click.pass_obj
def new_code(server: Server, number: int) -> None:
    """Replace the invite code."""
    _change(server, number, "invite-code")


@contest.command()
@contest_number
@click.option("--new", "name", metavar="NAME", help="Start a team, and print its code.")
@click.option("--join", "code", metavar="CODE")
@click.option("--leave", is_flag=True)
@click.pass_obj
def team(server: Server, number: int, name: str | None, code: str | None, leave: bool) -> None:
    """Start, join or leave a team."""
    if sum(map(bool, (name, code, leave))) != 1:
        raise click.UsageError("give one of --new, --join and --leave")
    if name:
        _change(server, number, "team", name=name)
    elif code:
        _change(server, number, "team/join", code=code)
    else:
        _change(server, number, "team/leave")


@contest.command("list")
@click.option("--page", type=click.IntRange(1), default=1)
@output.json_option
@click.pass_obj
def list_contests(server: Server, page: int, as_json: bool) -> None:
    """List the contests, the newest first."""
    found = server.get(f"/contests?page={page}")
    print_rows(found, found["items"], ["id", "name", "game", "deadline", "status"], as_json)


@contest.command()
@contest_number
@output.json_option
@click.pass_obj
def show(server: Server, number: int, as_json: bool) -> None:
    """Show a contest's terms, and the cost or the progress of its final."""
    _print_contest(server.get(f"/contests/{number}"), as_json)


@contest.command()
@contest_number
@click.option("--code", default="", help="The invite code, if it takes one.")
@click.pass_obj
def join(server: Server, number: int, code: str) -> None:
    """Join a contest. Its staff will be able to read your entry's source."""
    joined = server.post(f"/contests/{number}/join", {"code": code})
    say(f"You have joined {joined['name']}. {joined['notice']}")
    say(f"Keep this commitment, to check the results against: {joined['commitment']}")


@contest.command()
@contest_number
@click.argument("bot", type=Path)
@output.json_option
@click.pass_obj
def submit(server: Server, number: int, bot: Path, as_json: bool) -> None:
    """Upload your entry, and wait for its check. If it is rejected, any earlier one stands."""
    send_bot(server, f"/contests/{number}/entries", {}, bot, as_json)


@contest.command()
@contest_number
@output.json_option
@click.pass_obj
def practice(server: Server, number: int, as_json: bool) -> None:
    """Show the practice leaderboard."""
    found = server.get(f"/contests/{number}/leaderboard?per_page=2000")
    columns = ["rank", "range", "name", "elo", "low", "high", "deals", "payoff"]
    print_rows(found, list(map(_in_words, found["entries"])), columns, as_json)


@contest.command()
@contest_number
@click.argument("deadline")
@click.option("--for", "name", metavar="NAME", help="An account, student id, address or team.")
@click.pass_obj
def extend(server: Server, number: int, deadline: str, name: str | None) -> None:
    """Move the deadline later, for everyone or for one student or team."""
    if name is None:
        _change(server, number, "extend", deadline=deadline)
        return
    found = server.post(f"/contests/{number}/extensions", {"deadline": deadline, "name": name})
    print_rows(found, found["items"], ["name", "full_name", "team", "deadline"], as_json=False)


@contest.command()
@contest_number
@click.pass_obj
def resume(server: Server, number: int) -> None:
    """Try again the matches of a stalled final."""
    _change(server, number, "resume")


@contest.command()
@contest_number
@click.option("--csv", "target", type=Path, metavar="FILE", help="Also save them as CSV.")
@output.json_option
@click.pass_obj
def results(server: Server, number: int, target: Path | None, as_json: bool) -> None:
    """Show the final's standings."""
    found = server.get(f"/contests/{number}/results")
    if target:
        save_from(server, f"/contests/{number}/results.csv", target)
    columns = ["rank", "range", "entrant", "elo", "low", "high", "deals", "fouls", "payoff"]
    print_rows(found, list(map(_in_words, found["items"])), columns, as_json)


@contest.command()
@contest_number
@_target
@click.pass_obj
def bundle(server: Server, number: int, target: Path) -> None:
    """Save the zip that `cardhall audit` checks."""
    save_from(server, f"/contests/{number}/bundle", target)


@contest.command()
@contest_number
@_target
@click.pass_obj
def sources(server: Server, number: int, target: Path) -> None:
    """Save a zip of every entry's source, as one of the staff."""
    save_from(server, f"/contests/{number}/sources", target)


def _in_words(row: dict[str, Any]) -> dict[str, Any]:
    payoff = payoff_in_words(*map(row.get, MeanPayoff._fields))
    return output.with_rank_in_words(row) | {"payoff": payoff}


def _change(server: Server, number: int, route: str, /, **body: object) -> None:
    _print_contest(server.post(f"/contests/{number}/{route}", body), as_json=False)


def _print_contest(found: Any, as_json: bool) -> None:
    output.say_json(found) if as_json else say("\n".join(_describe(found)))


def _describe(found: Any) -> Iterator[str]:
    yield "Contest {id}: {name} ({game}, by {organiser})\nstatus: {status}".format_map(found)
    if found.get("own_deadline") == found["deadline"]:
        del found["own_deadline"]
    for name in _SHOWN:
        if isinstance(value := found.get(name), list):
            value = ", ".join(value)
        elif isinstance(value, dict):
            value = " ".join(f"{key}={setting}" for key, setting in value.items())
        if value:
            yield f"{name.replace('_', ' ')}: {value}"
    if own := found.get("team"):
        code = f"; its code is {own['code']}" if own["code"] else ""
        yield f"your team: {own['name']} ({', '.join(own['members'])}){code}"
    if found["joined"]:
        yield f"your entry: bot {found['entry']}" if found["entry"] else "your entry: none"
    final = found["final"]
    yield f"entries: {found['entries']:,}"
    yield f"matches played: {final['finished']:,} of {final['matches']:,}"
    rounds = found.get("rounds", [])
    for number, each in enumerate(rounds, 1):
        if each["finished"] < each["matches"]:
            yield f"round {number} of {len(rounds)}: {each['finished']:,} of {each['matches']:,}"
            break
    cpu = f", about {final['cpu_seconds']:,.0f} s of the bots' CPU" if final["cpu_seconds"] else ""
    yield f"cost: {final['games']:,} games{cpu}"
    if final["matches"]:
        yield from _time(found)


def _time(found: Any) -> Iterator[str]:
    if estimate := found.get("estimate"):
        workers = estimate["workers"]
        seconds = 3600 * estimate["hours"] if workers else estimate["worker_seconds"]
        where = (
            f"on {count(workers, 'worker')}" if workers else "on one worker, but none is running"
        )
        basis = "by practice" if estimate["measured"] else "if every bot used all its time"
        yield f"time, {basis}: {rough_duration(seconds)} {where}"


for _command in course.group.commands.values():
    contest.add_command(_command)
