"""Reads one game out of a record that `Record.dump` wrote, without parsing the others.

A quote inside a JSON string is escaped, so no name or seed can pass for a marker below.
"""

from collections.abc import Iterable

from referee.records.record import Record, parse

_GAMES = b',"games":['


def excerpt(pieces: Iterable[bytes], deal: int, rotation: int) -> Record:
    """The record with its terms, its fouls and only that game, if it was played."""
    reader = _Reader(pieces)
    head, game = reader.through(_GAMES), b""
    opening = b'{"deal":%d,"rotation":%d,' % (deal, rotation)
    if reader.skip_past(opening):
        game = opening + reader.through(b',"rounds":') + reader.through(b"}")
    return parse(head + game + b'],"checksum":""}')[0]


class _Reader:
    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces, self._held = iter(pieces), b""

    def through(self, marker: bytes) -> bytes:
        """All up to the marker's end, or nothing if it never comes."""
        while marker not in self._held and (piece := next(self._pieces, None)) is not None:
            self._held += piece
        before, found, self._held = self._held.partition(marker)
        return found and before + found

    def skip_past(self, marker: bytes) -> bool:
        while marker not in self._held and (piece := next(self._pieces, None)) is not None:
            self._held = self._held[-len(marker) :] + piece
        return bool(self.through(marker))
