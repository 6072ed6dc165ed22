"""Fouls, told to a bot's author."""

import re
import shlex

from referee.match import Foul


def foul_report(foul: Foul, record: str, bot_file: str) -> str:
    """The foul's message and traceback, and the command that makes it happen again."""
    advice = replay_advice(record, bot_file, foul.bot, foul.deal)
    return f"{with_traceback(foul.message, foul.traceback)}\n{advice}"


def replay_advice(record: str, bot_file: str, bot: int, deal: int) -> str:
    return f"To see it again: {replay_command(record, bot_file, bot, deal)}"


def replay_command(record: str, bot_file: str, bot: int, deal: int) -> str:
    command = [
        "cardhall",
        "replay",
        record,
        "--bot",
        bot_file,
        "--as",
        str(bot),
        "--deal",
        str(deal),
    ]
    return shlex.join(command)


def with_traceback(message: str, traceback: str) -> str:
    return f"{message}\nTraceback:\n{traceback.rstrip()}" if traceback else message


def escape_controls(text: str) -> str:
    r"""Text from a stranger, with nothing left that a terminal would act on.

    >>> escape_controls("\x1b[2Jhello\n")
    '\\x1b[2Jhello\n'
    """
    controls = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(controls, lambda found: ascii(found[0])[1:-1], text)
