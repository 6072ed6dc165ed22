"""The subcommands of `cardhall contest` that run a course."""

import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

import click

from cardhall.cli import output
from cardhall.cli.client import packed, wait_for_check
from cardhall.cli.contest_parts import contest_number, print_rows, save_from
from cardhall.cli.output import say
from cardhall.cli.server import Server
from cardhall.local.records import check_writable, save
from ladder.contests.spreadsheets import write_csv
from referee.errors import InputError

group = click.Group()
_PERSON = ["full_name", "student_id", "email"]
_RESULT = ["name", "needed", "share", "low", "high", "deals", "passed", "close", "pending"]


@group.command()
@contest_number
@click.argument("path", metavar="FILE", type=Path)
@click.option("--dry-run", is_flag=True, help="Only show what was understood.")
@click.option("--yes", is_flag=True, help="Do not ask first. Only a terminal is asked.")
@click.option("--teams/--no-teams", default=True, help="Take the file's teams too.")
@output.json_option
@click.pass_obj
def roster(
    server: Server, number: int, path: Path, dry_run: bool, yes: bool, teams: bool, as_json: bool
) -> None:
    """Import a roster: Canvas's, Moodle's, Brightspace's or a plain list, as CSV or .xlsx."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None

    def send(only_show: bool) -> Any:
        fields = {"dry_run": str(only_show), "teams": str(teams)}
        return server.upload(f"/contests/{number}/roster", fields, path.name, content)

    if as_json:
        output.say_json(send(dry_run))
        return
    _print_plan(send(only_show=True))
    if not dry_run and (yes or not sys.stdin.isatty() or click.confirm("Import it?")):
        send(only_show=False)
        say(f"Imported. For the students' links, run: cardhall contest links {number} links.csv")


def _print_plan(plan: Any) -> None:
    print_rows(plan, plan["items"], [*_PERSON, "team", "change"], as_json=False)
    counts = Counter(row["change"] for row in plan["items"])
    say(f"\nRead as {plan['platform']}: {', '.join(f'{n} {kind}' for kind, n in counts.items())}")
    for note in plan["notes"]:
        say(note)
    if plan["absent"]:
        say(f"Not in this file, and kept: {'; '.join(plan['absent'])}")


@group.command()
@contest_number
@click.argument("target", metavar="[FILE]", type=Path, required=False)
@click.option("--for", "name", metavar="NAME", default="", help="A new link for just this one.")
@click.option("--again", is_flag=True, help="Also replace the links that are not yet used.")
@click.pass_obj
def links(server: Server, number: int, target: Path | None, name: str, again: bool) -> None:
    """Mail each student a one-time link. Those that cannot be mailed are saved, or printed."""
    if target:
        check_writable(target)
    found = server.post(f"/contests/{number}/links", {"name": name, "again": again})
    mailed, items, columns = found["mailed"], found["items"], [*_PERSON, "link"]
    while found["remaining"]:
        found = server.post(f"/contests/{number}/links", {})
        mailed, items = mailed + found["mailed"], items + found["items"]
    if items and target:
        save(write_csv([columns, *([item[key] for key in columns] for item in items)]), target)
    elif items:
        print_rows(found, items, columns, as_json=False)
    say(f"{mailed} mailed, {len(items)} to pass on yourself.")
    if not (mailed or items):
        say("Everyone has joined or has a link. --again replaces the unused links.")


@group.command()
@click.argument("link")
@click.pass_obj
def claim(server: Server, link: str) -> None:
    """Attach your account to your place on a roster."""
    joined = server.post("/claims", {"link": link})
    say(f"You have joined contest {joined['id']}, {joined['name']}. {joined['notice']}")


@group.command()
@contest_number
@click.argument("name")
@click.pass_obj
def password_link(server: Server, number: int, name: str) -> None:
    """Make a link for a student who forgot their password."""
    found = server.post(f"/contests/{number}/password-link", {"name": name})
    say(found["link"] or f"A link was mailed to {found['name']}.")


@group.command()
@contest_number
@output.json_option
@click.pass_obj
def entrants(server: Server, number: int, as_json: bool) -> None:
    """List everyone, with who has no working entry and why."""
    found = server.get(f"/contests/{number}/entrants")
    columns = ["name", *_PERSON, "team", "entry", "late", "problem"]
    print_rows(found, found["items"], columns, as_json)


@group.command()
@contest_number
@click.argument("name")
@click.pass_obj
def remove(server: Server, number: int, name: str) -> None:
    """Remove an entrant or a team."""
    server.post(f"/contests/{number}/entrants/remove", {"name": name})
    say(f"{name} is removed. Whoever has the invite code can join again, unless you replace it.")


@group.command()
@contest_number
@click.argument("bot")
@click.option("--share", type=float, help="Of the points against it, such as 0.6.")
@click.option("--points", type=float, help="What reaching that share earns.")
@click.option("--hidden", is_flag=True, help="Until the grades are released.")
@click.option("--cap", type=int, help="The most deals for a close case.  [default: 1600]")
@click.option("--remove", is_flag=True)
@click.pass_obj
def baseline(server: Server, /, number: int, bot: str, remove: bool, **terms: Any) -> None:
    """Set a baseline. BOT is a house bot, a file or folder, or the name of a baseline."""
    route = f"/contests/{number}/baselines"
    given = {name: value for name, value in terms.items() if value is not None}
    if remove:
        server.post(f"{route}/remove", {"name": bot})
    elif not {"share", "points"} <= given.keys():
        raise click.UsageError("give both --share and --points")
    elif bot.startswith("house:") or not Path(bot).exists():
        server.post(route, {"bot": bot, **given})
    else:
        fields = {name: str(value) for name, value in given.items()}
        sent = server.upload(f"{route}/upload", fields, *packed(Path(bot)))
        with output.progress_line() as show:
            checked = wait_for_check(server, {**sent, "id": sent["bot_id"]}, show)
        if checked["status"] == "rejected":
            raise InputError(f"{sent['name']} is rejected, and does not count: {checked['error']}")
    found = server.get(route)
    print_rows(found, found["items"], ["name", "share", "points", "hidden", "cap", "status"], False)


@group.command()
@contest_number
@click.option("--csv", "target", type=Path, metavar="FILE", help="Also save the grades file.")
@click.option("--plain", is_flag=True, help="Save every detail, whatever the roster's platform.")
@click.option("--release", is_flag=True, help="First show students their grades.")
@click.option("--retry", is_flag=True, help="First queue the matches that the server failed at.")
@click.option("--wait", is_flag=True, help="First wait until no grade is pending.")
@output.json_option
@click.pass_obj
def grades(
    server: Server, /, number: int, target: Path | None, plain: bool, as_json: bool, **steps: bool
) -> None:
    """Show everyone's grade."""
    if steps["retry"]:
        server.post(f"/contests/{number}/grades/retry", {})
    if steps["wait"]:
        _wait_for_grades(server, number)
    if steps["release"]:
        server.post(f"/contests/{number}/grades/release", {})
    found = server.get(f"/contests/{number}/grades")
    if target:
        save_from(server, f"/contests/{number}/grades.csv?plain={plain}", target)
    rows = [row | {"close": any(b["close"] for b in row["baselines"])} for row in found["items"]]
    columns = ["name", "full_name", "student_id", "points", "late", "pending", "close", "note"]
    print_rows(found, rows, columns, as_json)
    if found["stalled"] and not as_json:
        say(f"The server failed to play {found['stalled']} of the matches; try --retry.")


def _wait_for_grades(server: Server, number: int) -> None:
    """Also ends when waiting cannot help."""
    with output.progress_line() as show:
        while server.get(f"/contests/{number}")["status"] != "cancelled":
            found = server.get(f"/contests/{number}/grades")
            pending = sum(row["pending"] for row in found["items"])
            if found["stalled"] or not pending:
                return
            show(1 - pending / len(found["items"]), f"{pending:,} pending")
            time.sleep(2)


@group.command()
@contest_number
@click.argument("name")
@click.argument("points", type=float, required=False)
@click.option("--note", default="", help="The reason, which the student will see.")
@click.pass_obj
def override(server: Server, number: int, name: str, points: float | None, note: str) -> None:
    """Set a student's or a team's points. Without POINTS, take the override back."""
    server.post(
        f"/contests/{number}/grades/override", {"name": name, "points": points, "note": note}
    )
    say(f"{name} has {'the grade from play' if points is None else f'{points:g} points'}.")


@group.command()
@contest_number
@output.json_option
@click.pass_obj
def progress(server: Server, number: int, as_json: bool) -> None:
    """Show how your entry does against the open baselines, on practice deals."""
    found = server.get(f"/contests/{number}/progress")
    print_rows(found, found["items"], _RESULT, as_json)


@group.command()
@contest_number
@output.json_option
@click.pass_obj
def grade(server: Server, number: int, as_json: bool) -> None:
    """Show your own grade, once it is released."""
    found = server.get(f"/contests/{number}/grade")
    print_rows(found, found["baselines"], _RESULT, as_json)
    if not as_json:
        points = "pending" if found["pending"] else f"{found['points']:g}"
        say(f"\npoints: {points} {found['note'] or ''}".rstrip())


@group.command()
@contest_number
@output.json_option
@click.pass_obj
def similar(server: Server, number: int, as_json: bool) -> None:
    """Rank pairs of entries by how alike their code is. These are leads, and no proof."""
    with output.progress_line() as show:
        while (found := server.get(f"/contests/{number}/similar"))["pending"]:
            show(0.5, "Waiting for a worker to compare the entries")
            time.sleep(1)
    rows = [pair | {"pair": " and ".join(pair["names"])} for pair in found["items"]]
    print_rows(found, rows, ["score", "pair"], as_json)
    if not as_json:
        say(f"\nThese are only leads. Read a pair at {server.url}/contests/{number}/similar")
