"""Sentences that say where their cards and seats are, so that a page can draw them.

A game builds its narration, and its reasons for refusing a move, with `phrase`:

>>> words = phrase("plays {}, and {} takes trick {}", mark_card("S14"), mark_seat(2), 7)
>>> words
'plays S14, and seat 2 takes trick 7'
>>> marks_of(words)
(Mark(start=6, end=9, kind='card', value='S14'), Mark(start=15, end=21, kind='seat', value=2))

The result is a `str`, so a terminal prints it as it is. A plain `str` does as well anywhere, and a
page shows it as text. An f-string or a `str` method gives a plain `str`, without the marks.
"""

from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple


class Mark(NamedTuple):
    """`text[start:end]` names a card, a seat, a place in a list, or a term of the game."""

    start: int
    end: int
    kind: Literal["card", "seat", "index", "term"]
    value: Any
    """The card as the game's drawing takes it, a number, or a key of the drawing's `terms`."""


class _MarkedText(str):
    marks: tuple[Mark, ...] = ()


def _marked(text: str, marks: Iterable[Mark]) -> str:
    result = _MarkedText(text)
    result.marks = tuple(marks)
    return result


def marks_of(text: object) -> tuple[Mark, ...]:
    """The marks in a text or in an error's message, from left to right."""
    if isinstance(text, Exception) and len(text.args) == 1:
        text = text.args[0]
    return text.marks if isinstance(text, _MarkedText) else ()


def mark_card(card: Any, name: Callable[[Any], str] = str) -> str:
    text = name(card)
    return _marked(text, [Mark(0, len(text), "card", card)])


def mark_cards(cards: Iterable[Any], name: Callable[[Any], str] = str) -> str:
    """The cards' names, with spaces between them."""
    return join(" ", (mark_card(card, name) for card in cards))


def mark_seat(seat: int) -> str:
    text = f"seat {seat}"
    return _marked(text, [Mark(0, len(text), "seat", seat)])


def mark_index(index: int | None) -> str:
    """A place in a list. Bots count it from 0, and a table's page from 1."""
    text = str(index)
    return _marked(text, [Mark(0, len(text), "index", index)])


def mark_term(term: str, words: str = "") -> str:
    text = words or term
    return _marked(text, [Mark(0, len(text), "term", term)])


def join(separator: str, parts: Iterable[object]) -> str:
    """`str.join` that keeps the parts' marks."""
    texts: list[str] = []
    marks: list[Mark] = []
    offset = 0
    for part in parts:
        marks += _shifted(marks_of(part), offset)
        texts.append(str(part))
        offset += len(texts[-1]) + len(separator)
    return _marked(separator.join(texts), marks)


def phrase(template: str, *values: object) -> str:
    """The template with a value in the place of each `{}`, keeping the values' marks."""
    first, *rest = template.split("{}")
    pairs = zip(values, rest, strict=True)
    return join("", [first, *(part for pair in pairs for part in pair)])


def remove_prefix(text: str, prefix: str) -> str:
    """`str.removeprefix` that keeps the marks of what is left."""
    if not text.startswith(prefix):
        return text
    kept = [mark for mark in marks_of(text) if mark.start >= len(prefix)]
    return _marked(text[len(prefix) :], _shifted(kept, -len(prefix)))


def _shifted(marks: Iterable[Mark], by: int) -> list[Mark]:
    return [Mark(start + by, end + by, kind, value) for start, end, kind, value in marks]
