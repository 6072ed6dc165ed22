"""A record is a seed and the moves. This module writes and reads its file, which is JSON."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, BinaryIO, TypeVar, get_args

from referee.errors import FOUL_KINDS, InputError, RecordError
from referee.games import get_game
from referee.match import Foul, Match, PlayedGame, Results, Stage

FORMAT = 1
MAX_RECORD_GIB = 2
T = TypeVar("T")


@dataclass
class Record:
    match: Match
    bots: list[str]
    """The bots' names."""
    results: Results

    def digest(self) -> str:
        """A hash of the deals and moves alone: equal digests mean the same match was played."""
        match = self.match
        terms = [match.game.name, match.options, match.bot_count, match.seed, match.deals]
        return _hash([terms, [[g.deal, g.rotation, g.moves] for g in self.results.games]])

    def dump(self) -> bytes:
        content = self._content()
        return _compact({**content, "checksum": _hash(content)}) + b"\n"

    def checksum(self) -> str:
        """A hash of all else in the file, which shows damage that replaying cannot."""
        return _hash(self._content())

    def _content(self) -> dict[str, Any]:
        match = self.match
        return {
            "format": FORMAT,
            "game": match.game.name,
            "rules": match.game.rules_version,
            "options": match.options,
            "seed": match.seed,
            "deals": match.deals,
            "block_size": match.block_size,
            **({} if match.rotated else {"rotated": False}),
            "bots": self.bots,
            "digest": self.digest(),
            "fouls": [_fields(foul, _FOUL_FIELDS) for foul in self.results.fouls],
            "games": [_fields(game, _GAME_FIELDS) for game in self.results.games],
        }


_KINDS = {int: "a whole number", str: "a string", list: "a list", dict: "an object"}
_GAME_FIELDS = {"deal": int, "rotation": int, "moves": list, "payoffs": list, "rounds": int}
_FOUL_FIELDS = {"deal": int, "rotation": int, "bot": int, "kind": str, "stage": str}


def _fields(item: object, names: dict[str, type]) -> dict[str, Any]:
    return {name: getattr(item, name) for name in names}


def _compact(value: object, sort_keys: bool = False) -> bytes:
    return json.dumps(value, separators=(",", ":"), sort_keys=sort_keys).encode()


def _hash(value: object) -> str:
    return hashlib.sha256(_compact(value, sort_keys=True)).hexdigest()


def check_record_size(size: int) -> None:
    if size > MAX_RECORD_GIB * 2**30:
        raise RecordError(f"the file is larger than {MAX_RECORD_GIB} GiB, the limit for a record")


def read_within_limit(file: BinaryIO) -> bytes:
    """Stops early at a file that is plainly not JSON, such as a video or /dev/zero."""
    data = bytearray(file.read(2**20))
    while b"{" in data[:1000] and (piece := file.read(2**24)):
        check_record_size(len(data) + len(piece))
        data += piece
    return bytes(data)


def parse(data: bytes) -> tuple[Record, dict[str, str]]:
    """The record and the hashes that its file claims. `referee.records.replay.load` checks both."""
    content = _decode(data)
    version = _take(content, "format", int)
    if version != FORMAT:
        raise RecordError(
            f"the record has format {version}, and this Cardhall reads format {FORMAT}; upgrade it"
        )
    bots = _take(content, "bots", list)
    if not all(isinstance(name, str) for name in bots):
        raise RecordError("the record is damaged: 'bots' should be a list of names")
    match = _read_match(content, len(bots))
    results = Results(
        [PlayedGame(**_take_all(game, _GAME_FIELDS)) for game in _take(content, "games", list)],
        [Foul(**_take_all(foul, _FOUL_FIELDS)) for foul in _take(content, "fouls", list)],
    )
    for foul in results.fouls:
        if foul.kind not in FOUL_KINDS or foul.stage not in get_args(Stage):
            raise RecordError(f"the record is damaged: deal {foul.deal} has an unknown foul")
    return Record(match, bots, results), _take_all(content, {"digest": str, "checksum": str})


def _decode(data: bytes) -> dict[str, Any]:
    if not data.strip():
        raise RecordError("the record is empty")
    try:
        content = json.loads(data)
    except MemoryError:
        raise RecordError("the record is too large for this machine's memory") from None
    except (ValueError, RecursionError) as error:
        if b'"format"' in data[:200]:
            raise RecordError(f"the record is cut short or damaged ({error})") from None
        raise RecordError("this is not a Cardhall record: it is not JSON") from None
    if isinstance(content, dict) and "format" in content:
        return content
    if isinstance(content, dict) and isinstance(content.get("message"), str):
        raise RecordError(f"this is a server's error, not a record: {content['message'][:200]}")
    raise RecordError("this is not a Cardhall record; `cardhall play --record FILE` writes one")


def _read_match(content: dict[str, Any], bot_count: int) -> Match:
    terms = _take_all(content, {"seed": str, "deals": int, "options": dict, "block_size": int})
    name, rules = _take(content, "game", str), _take(content, "rules", int)
    try:
        game = get_game(name).under_rules(rules)
        return Match(game, bot_count, **terms, rotated=content.get("rotated") is not False)
    except InputError as error:
        raise RecordError(f"the record cannot be played: {error}") from None


def _take(content: object, name: str, kind: type[T]) -> T:
    value = content.get(name) if isinstance(content, dict) else None
    if type(value) is not kind:
        raise RecordError(f"the record is damaged: {name!r} is missing or not {_KINDS[kind]}")
    return value


def _take_all(content: object, kinds: dict[str, type]) -> dict[str, Any]:
    return {name: _take(content, name, kind) for name, kind in kinds.items()}
