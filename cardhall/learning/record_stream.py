"""Reads a record one game at a time, so that its length does not matter."""

import codecs
import hashlib
import json
from collections.abc import Iterator
from types import SimpleNamespace
from typing import IO, Any

import ijson

from referee.errors import RecordError
from referee.match import PlayedGame
from referee.records.record import parse

_HEAD_BYTES = 2**16
_DAMAGED = "the record is cut short or damaged"
_STARTS, _ENDS = {"start_map", "start_array"}, {"end_map", "end_array"}


class RecordStream:
    """Checks the file's checksum at once, so a damaged record gives no game at all."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._head = file.read(_HEAD_BYTES)
        self.header, claimed = parse(self._without_games())
        """The record, with its fouls but no games."""
        self.game_count = 0
        if self._checksum(claimed["digest"]) != claimed["checksum"]:
            raise RecordError("the record was altered: its contents do not match its checksum")

    def games(self) -> Iterator[PlayedGame]:
        for game in self._plain_games():
            match game:
                case {
                    "deal": int(deal),
                    "rotation": int(rotation),
                    "moves": list(moves),
                    "payoffs": list(payoffs),
                    "rounds": int(rounds),
                } if rotation in self.header.match.rotations():
                    yield PlayedGame(deal, rotation, moves, payoffs, rounds)
                case _:
                    raise RecordError("the record is damaged: one of its games is malformed")

    def _from_the_start(self) -> Any:
        self._file.seek(0)
        encoding = json.detect_encoding(self._head)  # What `json.loads` accepts.
        if encoding == "utf-8":
            return self._file
        # Only its `read` converts, and ijson would prefer `readinto`.
        return SimpleNamespace(read=codecs.EncodedFile(self._file, "utf-8", encoding).read)

    def _plain_games(self) -> Iterator[Any]:
        try:
            yield from ijson.items(self._from_the_start(), "games.item", use_float=True)
        except ijson.JSONError:  # It changed after its first reading.
            raise RecordError(_DAMAGED) from None

    def _without_games(self) -> bytes:
        """For a file that is no record, its first bytes: `parse` says what it is."""
        builder, depth, field, is_record = ijson.ObjectBuilder(), 0, "", False
        try:
            for event, value in ijson.basic_parse(self._from_the_start(), use_float=True):
                if depth == 0 and event != "start_map":
                    return self._head
                depth -= event in _ENDS
                if depth == 1 and event == "map_key":
                    field, is_record = value, is_record or value == "format"
                if field != "games" or depth <= 1:
                    builder.event(event, value)
                depth += event in _STARTS
            return json.dumps(builder.value).encode()
        except (ijson.JSONError, ValueError, RecursionError):
            if is_record:
                raise RecordError(_DAMAGED) from None
            return self._head

    def _checksum(self, digest: str) -> str:
        """As `Record.checksum`, which needs every game in memory."""
        content = json.loads(self.header.dump()) | {"digest": digest}
        del content["checksum"]
        before, _, after = _canonical(content).partition(b'"games":[]')
        total = hashlib.sha256(before + b'"games":[')
        for game in self._plain_games():
            total.update(b"," * bool(self.game_count) + _canonical(game))
            self.game_count += 1
        total.update(b"]" + after)
        return total.hexdigest()


def _canonical(value: object) -> bytes:
    try:
        return json.dumps(value, separators=(",", ":"), sort_keys=True).encode()
    except RecursionError:
        raise RecordError("the record is damaged: it is nested too deeply") from None
