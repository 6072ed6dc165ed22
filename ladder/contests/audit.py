"""Checks a bundle from its own contents. Every failure is an InputError that names the place."""

import hashlib
import math
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise, zip_longest
from pathlib import Path

from pydantic import ValidationError

from ladder.contests.bundle import MANIFEST, Manifest, record_name
from ladder.contests.schedule import Schedule, commitment, final_match, tables
from ladder.contests.scoreboard import Placed, Scoreboard
from referee.bots.limits import MIB, size_in_words
from referee.errors import InputError
from referee.games import get_game
from referee.match import Match
from referee.records.outcome import Outcome
from referee.records.record import Record, parse
from referee.records.replay import load

_LARGEST_FILE = 512 * MIB
_MANIFEST_BYTES, _MANIFEST_BYTES_A_FILE = 4 * MIB, 1024
"""Every row of the schedule has a record, so a long manifest belongs to a bundle of many files."""
_ELO_ROUNDING, _PAYOFF_ROUNDING = 0.11, 0.0011
"""Another machine's arithmetic may round to the next last digit."""


class Bundle:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        most_bytes = _MANIFEST_BYTES + _MANIFEST_BYTES_A_FILE * len(archive.infolist())
        try:
            self.manifest = about = Manifest.model_validate_json(
                _read(archive, MANIFEST, most_bytes)
            )
        except ValidationError as error:
            problem = error.errors()[0]
            if problem["loc"] in (("format",), ("method",)):
                raise InputError("the bundle's format is not one this Cardhall reads") from None
            where = ".".join(map(str, problem["loc"])) or "its start"
            raise InputError(f"{MANIFEST} is damaged at {where}: {problem['msg']}") from None
        game = get_game(about.game)
        with suppress(InputError):  # The audit names what is wrong with the record.
            game = game.under_rules(self.record(0).match.game.rules_version)
        # This refuses terms that no match can have.
        self._game = final_match(game, about.seats, about.seed, about.deals, about.options).game
        budget = about.final_deals if about.method else None
        self.schedule = Schedule(about.seed, len(about.entries), about.seats, about.deals, budget)

    def match(self, number: int) -> Match:
        return self.schedule.match(self._game, self.manifest.options, number)

    def audit(self, published: str | None, on_match: Callable[[int], None]) -> int:
        """Runs every check, and returns the number of games that it replayed."""
        self._check_seed(published)
        self._check_schedule()
        about, plan, in_rounds = self.manifest, self.schedule.plan, self.schedule.is_in_rounds
        board, games = Scoreboard(about.entries, plan.deals, in_rounds, about.method), 0
        pairer, starts = self.schedule.pairer(), [0, *plan.ends]
        for number, table in enumerate(about.schedule):
            on_match(number)
            if in_rounds and number in starts:
                done = starts.index(number)
                source = f"the seed and the earlier results give, in round {done + 1},"
                self._check_tables(pairer.tables(done), number, starts[done + 1], source)
            record = self._checked_record(number)
            board.add(table, outcome := Outcome.of(record))
            if in_rounds:
                pairer.add(table, outcome.patterns)
            games += len(record.results.games)
        self._check_standings(board.standings())
        return games

    def record(self, number: int) -> Record:
        return parse(_read(self._archive, record_name(number)))[0]

    def place(self, number: int) -> str:
        return f"match {number} ({', '.join(self._names(number))})"

    def _names(self, number: int) -> list[str]:
        return [self.manifest.entries[bot].entrant for bot in self.manifest.schedule[number]]

    def _check_seed(self, published: str | None) -> None:
        hashes = {"the bundle's own": self.manifest.commitment}
        if published is not None:
            if not re.fullmatch("[0-9a-f]{64}", published := published.strip().lower()):
                raise InputError(f"a commitment is 64 hexadecimal digits, not {published[:80]!r}")
            hashes = {"the published": published, **hashes}
        for whose, claimed in hashes.items():
            if (found := commitment(self.manifest.seed)) != claimed:
                raise InputError(
                    f"the seed does not match {whose} commitment {claimed}; its hash is {found}"
                )

    def _check_schedule(self) -> None:
        about = self.manifest
        names = [entry.entrant for entry in about.entries]
        if names != sorted(set(names)) or len(names) < about.seats:
            raise InputError(
                "the entries are too few, repeated, or not in the order of their names"
            )
        if not self.schedule.is_in_rounds:
            drawn = tables(about.seed, len(names), about.seats)
            self._check_tables(drawn, 0, None, "the seed gives")
        elif (listed := len(about.schedule)) != (due := sum(self.schedule.plan.rounds)):
            raise InputError(
                f"the schedule is wrong: it has {listed:,} matches, and the budget gives {due:,}"
            )
        expected = Counter([MANIFEST, *map(record_name, range(len(about.schedule)))])
        held = Counter(name for name in self._archive.namelist() if not name.endswith("/"))
        for name in held - expected:
            raise InputError(f"{name} is in the bundle, but has no place in the schedule")

    def _check_tables(
        self, drawn: Iterable[tuple[int, ...]], start: int, end: int | None, source: str
    ) -> None:
        about = self.manifest
        for number, (listed, table) in enumerate(
            zip_longest(about.schedule[start:end], drawn), start
        ):
            if listed != table:
                names = [about.entries[bot].entrant for bot in table or ()]
                due = ", ".join(names) or "no such match"
                raise InputError(f"the schedule is wrong at match {number}: {source} {due}")

    def _checked_record(self, number: int) -> Record:
        try:
            # Check the terms first, since forged ones could make the replay take for ever.
            claimed, match = self.record(number), self.match(number)
            for term in ("game", "seed", "deals", "options", "block_size"):
                if getattr(claimed.match, term) != getattr(match, term):
                    raise InputError(f"its record differs from the final in its {term}")
            if claimed.bots != self._names(number):
                raise InputError(f"its record is of {', '.join(claimed.bots)}")
            return load(_read(self._archive, record_name(number)))
        except InputError as error:
            raise InputError(f"{self.place(number)}: {error}") from None

    def _check_standings(self, rebuilt: list[Placed]) -> None:
        stated = self.manifest.standings
        due = {row.entrant: row for row in rebuilt}
        for row in stated:
            if row.entrant not in due:
                raise InputError(f"the standings have a row too many, for {row.entrant}")
            for name, value in due.pop(row.entrant):
                given = getattr(row, name)
                rounding = _PAYOFF_ROUNDING if "payoff" in name else _ELO_ROUNDING
                are_numbers = type(value) is float and given is not None
                is_close = are_numbers and math.isclose(given, value, abs_tol=rounding)
                if given != value and not is_close:
                    raise InputError(
                        f"the standings give {row.entrant} the {name} {given}, "
                        f"but the entries and records give {value}"
                    )
        for entrant in due:
            raise InputError(f"the standings leave out {entrant}")
        for row, following in pairwise(stated):
            if (row.rank, -row.elo) > (following.rank, -following.elo):
                raise InputError(f"the standings put {row.entrant} above {following.entrant}")


@contextmanager
def open_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        archive = zipfile.ZipFile(path)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise InputError(f"{path} is not a zip file, or is cut short") from None
    with archive:
        yield archive


def read_sources(manifest: Manifest, path: Path) -> list[bytes]:
    """Each entry's upload, found by its hash in a zip or a folder, whatever its name there."""
    wanted = {entry.sha256 for entry in manifest.entries}
    found = {
        digest: content
        for content in _contents(path)
        if (digest := hashlib.sha256(content).hexdigest()) in wanted
    }
    for entry in manifest.entries:
        if entry.sha256 not in found:
            raise InputError(f"no file in {path} has the hash of the entry of {entry.entrant}")
    return [found[entry.sha256] for entry in manifest.entries]


def _contents(path: Path) -> Iterator[bytes]:
    if not path.is_dir():
        with open_zip(path) as archive:
            yield from (_read(archive, name) for name in archive.namelist())
        return
    for file in filter(Path.is_file, path.rglob("*")):
        try:
            if file.stat().st_size <= _LARGEST_FILE:
                yield file.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {file}: {error.strerror}") from None


def _read(archive: zipfile.ZipFile, name: str, most_bytes: int = _LARGEST_FILE) -> bytes:
    try:
        member = archive.getinfo(name)
    except KeyError:
        raise InputError(f"{name} is missing from the bundle") from None
    # Python unpacks the other methods with no bound on memory.
    bounded = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if member.file_size > most_bytes:
        raise InputError(f"{name} is too large: the limit is {size_in_words(most_bytes)}")
    if not bounded:
        raise InputError(f"{name} is packed by another method than Deflate")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"{name} is damaged ({error})") from None
