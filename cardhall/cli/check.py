"""cardhall check"""

import click

from cardhall.cli import output
from cardhall.local.records import keep_record
from cardhall.local.results import cpu_as_json
from cardhall.local.seating import bot_name, read_bot, require_linux
from referee.bots.limits import Limits
from referee.bots.usage import BotUsage
from referee.errors import InputError
from referee.games import get_game
from referee.reports import foul_report


@click.command()
@click.argument("game_name", metavar="GAME")
@click.argument("bot", metavar="BOT")
@output.json_option
def check(game_name: str, bot: str, as_json: bool) -> None:
    """Check a bot as the server checks an upload. Exits 2 if it would be rejected.

    \b
      cardhall check rummy mine.py
    """
    require_linux()
    from worker.rehearsal import Verdict, rehearse
    from worker.seats.fork_servers import ForkServers

    game, limits = get_game(game_name), Limits.from_environment()
    usage = BotUsage()
    try:
        program = read_bot(game, bot, limits, as_uploaded=True)
        with ForkServers([game.name]) as fork_servers, output.progress_line() as show:
            show(0, f"Rehearsing {bot}")
            verdict = rehearse(game, bot_name(bot), program, fork_servers, limits, usage=usage)
    except InputError as refusal:
        verdict = Verdict(str(refusal))
    error = verdict.error
    if verdict.foul and verdict.record:
        error = (
            f"{verdict.foul.kind}: {foul_report(verdict.foul, keep_record(verdict.record), bot)}"
        )
    if as_json:
        status = "rejected" if error else "active"
        output.say_json(
            {"status": status, "error": error, "warning": verdict.warning, **cpu_as_json(usage)}
        )
    elif not error:
        output.say(
            f"{bot} is accepted.\nIt used {output.cpu_in_words(usage, limits.game_seconds)}."
        )
        if verdict.warning:
            output.say(f"Warning: {verdict.warning}")
    if error:
        raise InputError(f"{bot} is rejected: {error}")
