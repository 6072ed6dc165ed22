"""cardhall play"""

import secrets
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from cardhall.cli import output
from cardhall.cli.output import say
from cardhall.cli.records import check_writable, keep_record, save_record
from cardhall.cli.seating import HUMAN, Seating, bot_name
from referee.bots.log import Log
from referee.bots.player import BotPlayer
from referee.errors import InputError
from referee.game import Game
from referee.games import get_game
from referee.match import Match
from referee.pairs import pairs_in
from referee.player import Player
from referee.records.record import Record
from referee.reports import foul_report
from referee.scoring import points
from referee.terminal import Console, HumanPlayer

DEFAULT_DEALS = 100
FOULS_SHOWN = 3


@click.command()
@click.argument("game_name", metavar="GAME")
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
@click.option("--seed", help="Any text. The same seed deals the same cards.  [default: random]")
@click.option("--deals", type=int, help=f"[default: {DEFAULT_DEALS}, or 1 with a person]")
@click.option(
    "--debug",
    type=click.IntRange(1, 9),
    default=1,
    help="1 the tally, 2 each game, 3 each move, 4-9 the bots' messages up to that level.",
)
@output.json_option
@click.option("--record", "record_path", type=Path, metavar="FILE", help="Save the record.")
@output.trusted_option
@output.game_options
def play(
    game_name: str,
    bots: Sequence[str],
    seed: str | None,
    deals: int | None,
    debug: int,
    as_json: bool,
    record_path: Path | None,
    trusted: bool,
    options: Sequence[str],
) -> None:
    """Play a match on this machine.

    Each deal is played once for each rotation of the seats. A BOT is a .py, .c or .zip file, a
    folder, house:random, house:greedy, house:expert, or human.

    \b
      cardhall play rummy mine.py house:greedy --deals 500
      cardhall play rummy mine.py house:expert --seed 7 --deals 1 --debug 4
      cardhall play rummy human house:greedy
    """
    game = get_game(game_name)
    game.check_bot_count(len(bots))
    if record_path:
        check_writable(record_path)
    seed = secrets.token_hex(6) if seed is None else seed
    if deals is None:
        deals = 1 if HUMAN in bots else DEFAULT_DEALS
    given: dict[str, object] = {**pairs_in(options)}
    console = _console(to_stderr=as_json)
    try:
        if HUMAN in bots:
            given = _ask_options(game, given, console)
        match = Match(game, len(bots), seed, deals, game.read_options(given))
        with Seating(game, trusted or set(bots) == {HUMAN}) as seating:
            players = [
                HumanPlayer(game, console) if bot == HUMAN else seating.seat(bot, debug)
                for bot in bots
            ]
            record = Record(match, list(map(bot_name, bots)), seating.play(match, players))
    except EOFError:
        console.say("\nEnd of input: you have left the table.")
        return

    if record_path:
        save_record(record, record_path)
    saved_as = str(record_path or keep_record(record)) if record.results.fouls else ""
    reports = [foul_report(foul, saved_as, bots[foul.bot]) for foul in record.results.fouls]
    logs = {bot: p.log for bot, p in enumerate(players) if isinstance(p, BotPlayer)}
    if as_json:
        output.say_json(_as_json(record, players, logs, reports))
    else:
        _say_result(record, debug, logs, reports)


def _console(to_stderr: bool) -> Console:
    def ask(prompt: str) -> str:
        click.echo(prompt, nl=False, err=to_stderr)
        if not (line := sys.stdin.readline()):
            raise EOFError
        return line.strip()

    return Console(lambda text: say(text, err=to_stderr), ask)


def _ask_options(game: Game, given: dict[str, object], console: Console) -> dict[str, object]:
    game.read_options(given)
    answers = dict(given)
    for option in game.options:
        while option.question and option.name not in answers:
            try:
                answers[option.name] = option.read(
                    console.ask(f"{option.question.strip()} [{option.default}] ") or option.default
                )
            except InputError as reason:
                console.say(f"Not allowed: {reason}. Try again.")
    return answers


def _as_json(
    record: Record, players: Sequence[Player], logs: dict[int, Log], reports: Sequence[str]
) -> dict[str, Any]:
    fouls = list(zip(record.results.fouls, reports, strict=True))
    totals = points(record.match, record.results)
    return {
        "game": record.match.game.name,
        "seed": record.match.seed,
        "decisions": sum(player.decisions for player in players),
        "digest": record.digest(),
        "bots": [
            {
                "name": name,
                "points": totals[bot],
                "log": logs[bot].text() if bot in logs else "",
                "fouls": [
                    {"deal": foul.deal, "kind": foul.kind, "message": report}
                    for foul, report in fouls
                    if foul.bot == bot
                ],
            }
            for bot, name in enumerate(record.bots)
        ],
        "games": output.games_as_json(record),
    }


def _say_result(record: Record, debug: int, logs: dict[int, Log], reports: Sequence[str]) -> None:
    for line in output.game_lines(record, debug, logs):
        say(line)
    if debug >= output.GAMES:
        say("")
    names, shown = output.labels(record), [0] * len(record.bots)
    for foul, report in zip(record.results.fouls, reports, strict=True):
        shown[foul.bot] += 1
        if shown[foul.bot] <= FOULS_SHOWN or debug >= output.GAMES:
            say(f"{names[foul.bot]} fouled in deal {foul.deal} ({foul.kind}): {report}\n")
    for line in output.tally(record):
        say(line)
