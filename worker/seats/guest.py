"""What every runtime's guest needs, inside the bot's own process."""

from referee.bots.messages import LogSink
from sandbox.inside import channel
from sandbox.protocol import MESSAGE
from worker.seats.requests import Load

_LONGEST_MESSAGE = 80_000
"""In characters; even if all are escaped, such a message fits in one reply."""


def open_log_sink(request: Load) -> LogSink:
    """Sends each message at once, so that the last ones before a crash are not lost."""
    room = request.log_bytes

    def write(level: int, text: str) -> None:
        nonlocal room
        text = text[:_LONGEST_MESSAGE]
        channel.send(MESSAGE, [level, text])
        room -= len(text) + 1
        if room < 0:
            sink.level = 0

    sink = LogSink(request.log_level, write)
    return sink
