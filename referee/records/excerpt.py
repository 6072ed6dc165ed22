"""Reads a few games out of a record that `Record.dump` wrote, without parsing the others.

A quote inside a JSON string is escaped, so no name or seed can pass for a marker below.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from referee.records.record import Record, parse

_GAMES, _GAME = b',"games":[', b'{"deal":'
_PLACE = re.compile(rb'(\d+),"rotation":(\d+),')


def excerpt(pieces: Iterable[bytes], deal: int, rotation: int) -> Record:
    """The record with its terms, its fouls and only that game, if it was played."""
    reader = _Reader(pieces)
    head, game = reader.through(_GAMES), b""
    opening = b'{"deal":%d,"rotation":%d,' % (deal, rotation)
    if reader.skip_past(opening):
        game = opening + reader.through(b',"rounds":') + reader.through(b"}")
    return _parsed(head, [game])


def leg_until(pieces: Iterable[bytes], deal: int, rotation: int) -> Record:
    """The record with only that game's leg, as far as that game."""
    reader = _Reader(pieces)
    head = reader.through(_GAMES)
    block = _parsed(head, []).match.block_of(deal)
    games = _games_of(reader, block)
    record = _parsed(head, [text for d, r, text in games if d <= deal and r == rotation])
    record.results.fouls = [foul for foul in record.results.fouls if foul.rotation == rotation]
    return record


def payoffs_of(pieces: Iterable[bytes], deals: range) -> Record:
    """The record with only the games of these whole blocks, and none of their moves."""
    reader = _Reader(pieces)
    head = reader.through(_GAMES)
    games = [
        text[: text.index(b'"moves":')] + b'"moves":[],' + text[text.rindex(b'"payoffs":') :]
        for _, _, text in _games_of(reader, deals)
    ]
    return _parsed(head, games)


def _games_of(reader: "_Reader", blocks: range) -> Iterator[tuple[int, int, bytes]]:
    """A record's games stand block by block, so it is read no further than these."""
    for text in reader.split_at(_GAME):
        if place := _PLACE.match(text):
            deal, rotation = map(int, place.groups())
            if deal >= blocks.stop:
                return
            if deal in blocks:
                end = text.index(b"}", text.rindex(b',"rounds":')) + 1
                yield deal, rotation, _GAME + text[:end]


def _parsed(head: bytes, games: list[bytes]) -> Record:
    return parse(head + b",".join(games) + b'],"checksum":""}')[0]


class _Reader:
    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces, self._held = iter(pieces), b""

    def through(self, marker: bytes) -> bytes:
        """All up to the marker's end, or nothing if it never comes."""
        while marker not in self._held and (piece := next(self._pieces, None)) is not None:
            self._held += piece
        before, found, self._held = self._held.partition(marker)
        return found and before + found

    def split_at(self, marker: bytes) -> Iterator[bytes]:
        """All the rest."""
        for piece in chain([b""], self._pieces):
            *parts, self._held = (self._held + piece).split(marker)
            yield from parts
        yield self._held

    def skip_past(self, marker: bytes) -> bool:
        while marker not in self._held and (piece := next(self._pieces, None)) is not None:
            self._held = self._held[-len(marker) :] + piece
        return bool(self.through(marker))
