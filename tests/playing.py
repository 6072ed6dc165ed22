"""Helpers for playing matches in-process."""

from referee.bots.limits import Limits
from referee.bots.log import Log
from referee.bots.program import Program, house_program
from referee.bots.trusted import TrustedPlayer
from referee.games import get_game
from referee.loop import play_match
from referee.match import Match
from referee.records.record import Record
from referee.scoring import points
from referee.terminal import Console
from worker.runtimes.registry import seat_bot


def program_of(game, bot):
    """`bot` is a Program, a house bot's name, or source text."""
    if isinstance(bot, Program):
        return bot
    if bot.isidentifier():
        return house_program(game, bot)
    return Program({"bot.py": bot.encode()})


def play(name, bots, *, seed="7", deals=1, **terms):
    """Play in-process and return the record. A bot may also be a ready Player."""
    game = get_game(name)
    match = Match(game, len(bots), seed, deals, **terms)
    players = [
        bot if hasattr(bot, "move") else TrustedPlayer(game, program_of(game, bot)) for bot in bots
    ]
    return Record(match, [f"bot{n}" for n in range(len(bots))], play_match(match, players))


def share(record):
    """The first bot's part of the points that it could have scored."""
    match = record.match
    return points(match, record.results)[0] / (match.deals * (match.bot_count - 1))


def scripted_console(lines):
    """A console that types `lines`, and the list that collects all it is shown."""
    shown, lines = [], iter(lines)

    def ask(prompt):
        shown.append(prompt)
        try:
            return next(lines)
        except StopIteration:
            raise EOFError from None

    return Console(shown.append, ask), shown


def sandboxed(fork_servers, bot, name="rummy", level=9, **limits):
    """A player in the real sandbox, for `play`."""
    game, limits = get_game(name), Limits(**limits)
    return seat_bot(game, program_of(game, bot), Log(level, limits.log_bytes), fork_servers, limits)
