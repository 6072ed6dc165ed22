"""From a stored bot to the program that plays."""

from dataclasses import replace
from functools import lru_cache

from ladder.bots.models import Bot
from referee.bots.limits import Limits
from referee.bots.program import Program
from worker.runtimes.registry import unpack

# A bot that was once accepted plays on, even if the limits on uploads have since been lowered.
NO_UPLOAD_LIMITS = Limits(upload_bytes=2**40, unpacked_bytes=2**40, unpacked_files=2**40)


def accepted_program(bot: Bot, content: bytes) -> Program:
    program = _unpacked(bot.filename, content)
    return replace(program, public_only=not (bot.may_import_private or bot.is_house))


@lru_cache(maxsize=6)
def _unpacked(filename: str, content: bytes) -> Program:
    """A duel, a final or a newcomer's matches seat the same few bots again and again."""
    return unpack(filename, content, NO_UPLOAD_LIMITS)
