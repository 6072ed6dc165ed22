"""What a bot may ask about its own run: `time_left` and `param`."""

import json
import time
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar, cast

from referee.game import SWITCH_WORDS

T = TypeVar("T")

TIME = "time"
"""The question behind `time_left`."""
PARAM = "param "
"""Goes before a name, to tell the referee that the bot has read that parameter."""


class Context(NamedTuple):
    params: Mapping[str, str]
    ask: Callable[[str], Any]
    """Puts a question to the referee."""


@cache
def _first_asked() -> float:
    return time.process_time()


def _answer_outside_a_match(question: str) -> float:
    """As in an author's own tests. The time runs out once, so that a search ends."""
    from referee.bots.limits import Limits

    return round(max(0.0, _first_asked() + Limits().game_seconds - time.process_time()), 3)


context = Context({}, _answer_outside_a_match)


def time_left() -> float:
    """The CPU seconds left for this game, in steps of a millisecond."""
    return float(context.ask(TIME))


def param(name: str, default: T) -> T:
    """The value given with `--param`, converted to the type of `default`, or else `default`."""
    if name not in context.params:
        return default
    context.ask(PARAM + name)
    return cast(T, _converted(name, context.params[name], default))


def _converted(name: str, text: str, default: object) -> object:
    """
    >>> [_converted("x", "1", default) for default in (0, 0.5, False, "", None)]
    [1, 1.0, True, '1', 1]
    >>> _converted("x", "[1, 2]", ())
    (1, 2)
    """
    try:
        if isinstance(default, bool):
            return bool(SWITCH_WORDS[text.strip().lower()])
        if isinstance(default, int | float | str):
            return type(default)(text)
        value = json.loads(text)
        if default is None:
            return value
        if isinstance(value, dict if isinstance(default, dict) else list):
            return type(default)(value)  # type: ignore[call-arg]
    except (ValueError, KeyError, TypeError):
        if default is None:
            return text
    raise ValueError(
        f"the parameter {name} must be of type {type(default).__name__}, like its default "
        f"{default!r}, not {text!r}"
    )
