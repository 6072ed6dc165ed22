"""cardhall play"""

import secrets
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import click

from cardhall.cli import output
from cardhall.cli.output import say
from cardhall.local.records import check_writable, save_record
from cardhall.local.results import DEFAULT_DEALS, FOULS_SHOWN, foul_reports, match_as_json
from cardhall.local.seating import HUMAN, bot_name, check_params_read, seating_for_command
from referee.bots.limits import Limits
from referee.bots.player import BotPlayer
from referee.errors import InputError
from referee.game import Game
from referee.games import get_game
from referee.match import Match
from referee.pairs import pairs_in
from referee.player import Player
from referee.records.record import Record
from referee.terminal import Console, HumanPlayer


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
@output.param_option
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
    params: Sequence[str],
) -> None:
    """Play a match on this machine.

    Each deal is played once for each rotation of the seats. A BOT is a source file, a notebook,
    an archive, a folder, a house bot such as house:greedy, or human.

    \b
      cardhall play rummy mine.py house:greedy --deals 500
      cardhall play rummy mine.py house:expert --seed 7 --deals 1 --debug 4
      cardhall play rummy human house:greedy
    """
    game = get_game(game_name)
    game.check_bot_count(len(bots))
    if params and bots[0] == HUMAN:
        raise InputError("--param goes to the first bot, so put that bot before human")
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
        with seating_for_command(game, trusted or set(bots) == {HUMAN}) as seating:
            players = [
                HumanPlayer(game, console)
                if bot == HUMAN
                else seating.seat(bot, debug, params=None if number else pairs_in(params))
                for number, bot in enumerate(bots)
            ]
            # A person, or a debugger, needs the terminal.
            counter = output.counting_games(match.deals * len(match.rotations()))
            with nullcontext() if trusted or HUMAN in bots else counter as on_games:
                results = seating.play(match, players, on_games)
            record = Record(match, list(map(bot_name, bots)), results)
    except EOFError:
        console.say("\nEnd of input: you have left the table.")
        return

    if record_path:
        save_record(record, record_path)
    check_params_read(bots[0], players[0], results)
    reports = foul_reports(record, bots, record_path)
    if as_json:
        output.say_json(match_as_json(record, players, reports))
    else:
        _say_result(record, debug, players, reports)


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


def _say_result(
    record: Record, debug: int, players: Sequence[Player], reports: Sequence[str]
) -> None:
    bots = {
        number: player for number, player in enumerate(players) if isinstance(player, BotPlayer)
    }
    logs = {number: player.log for number, player in bots.items()}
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
    for number, player in bots.items():
        limits = Limits() if record.bots[number].startswith("house:") else Limits.from_environment()
        say(f"{names[number]} used {output.cpu_in_words(player.usage, limits.game_seconds)}.")
