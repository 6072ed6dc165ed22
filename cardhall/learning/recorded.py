"""`cardhall.decisions`: the positions of recorded games, with what was done in each."""

import io
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import IO, Any, TypeAlias

from cardhall.learning.record_stream import RecordStream
from referee.chance import deal_seed
from referee.errors import IllegalMoveError, InputError, RecordError
from referee.game import Move, game_of
from referee.match import PlayedGame
from referee.records.record import Record, check_record_size
from referee.records.replay import place
from referee.wording import brief

Source: TypeAlias = str | os.PathLike[str]
OnProgress: TypeAlias = Callable[[float], None]
"""Told what share of the source has been read."""

_NAMES_SHOWN = 20


@dataclass(slots=True)
class Decision:
    view: Any
    move: Move
    seat: int
    bot: str
    payoff: int
    """The seat's, at the end of that game."""
    match: int
    """The match's number in a bundle, and otherwise 0."""
    deal: int
    rotation: int

    @property
    def legal(self) -> list[Move]:
        """As `legal_moves` lists them. Where that is a selection, it may lack `move`."""
        return game_of(self.view).legal_moves(self.view)


def decisions(source: Source, *, bot: str | None = None) -> Iterator[Decision]:
    """Each decision, or each of one bot's, in a record, a match's address or a contest's bundle.

    A game in which a bot fouled is left out, since it has no true payoffs.
    """
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"the source is a path or a match's address, not {brief(source)}")
    return read_decisions(os.fspath(source), bot, lambda share: None)


def read_decisions(source: str, bot: str | None, on_progress: OnProgress) -> Iterator[Decision]:
    with _opened(source) as file:
        is_bundle = file.read(2) == b"PK"
        file.seek(0)
        if is_bundle:
            yield from _in_bundle(file, bot, on_progress)
        else:
            stream = RecordStream(file)
            _check_named(bot, stream.header.bots)
            yield from _in_record(stream, 0, bot, on_progress)


@contextmanager
def _opened(source: str) -> Iterator[IO[bytes]]:
    if re.match("https?://", source):
        from cardhall.cli.records import download_record

        yield io.BytesIO(download_record(source))
        return
    with ExitStack() as stack:
        try:
            file: IO[bytes] = stack.enter_context(open(source, "rb"))
            if not file.seekable():  # A pipe, which can be read only once.
                piped, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(piped, file)
                file.seek(0)
        except OSError as error:
            raise InputError(f"cannot read {source}: {error.strerror}") from None
        yield file


def _check_named(bot: str | None, names: list[str]) -> None:
    if bot is not None and bot not in names:
        known = list(dict.fromkeys(names))
        shown = ", ".join(known[:_NAMES_SHOWN]) + ", ..." * (len(known) > _NAMES_SHOWN)
        raise InputError(f"no bot there is named {brief(bot)}; the bots are: {shown}")


def _in_bundle(file: IO[bytes], bot: str | None, on_progress: OnProgress) -> Iterator[Decision]:
    # Imported here, since nothing else that runs locally needs the service's code.
    from ladder.contests.audit import Bundle
    from ladder.contests.bundle import record_name

    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise InputError("the bundle is cut short, or is no zip file") from None
    manifest = Bundle(archive).manifest
    names = [entry.entrant for entry in manifest.entries]
    _check_named(bot, names)
    for number, table in enumerate(manifest.schedule):
        on_progress(number / len(manifest.schedule))
        if bot is None or names.index(bot) in table:
            with _member(archive, record_name(number)) as member:
                yield from _in_record(RecordStream(member), number, bot, lambda share: None)


@contextmanager
def _member(archive: zipfile.ZipFile, name: str) -> Iterator[IO[bytes]]:
    try:
        member = archive.getinfo(name)
    except KeyError:
        raise InputError(f"{name} is missing from the bundle") from None
    try:
        check_record_size(member.file_size)
        # Python unpacks the other methods with no bound on memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise RecordError("it is packed by another method than Deflate")
        with archive.open(member) as file:
            yield file
    except (RecordError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise RecordError(f"{name} in the bundle: {error}") from None


def _in_record(
    stream: RecordStream, number: int, bot: str | None, on_progress: OnProgress
) -> Iterator[Decision]:
    fouls = stream.header.results.fouls
    fouled = {(foul.deal, foul.rotation) for foul in fouls if foul.stage == "game"}
    for done, game in enumerate(stream.games()):
        on_progress(done / stream.game_count)
        if (game.deal, game.rotation) not in fouled:
            yield from _in_game(stream.header, game, number, bot)


def _in_game(header: Record, game: PlayedGame, number: int, bot: str | None) -> list[Decision]:
    """A list, so that no decision is given before its game has been checked to the end."""
    match = header.match
    names = [header.bots[seated] for seated in match.seating(game.rotation)]
    state = match.game.start(deal_seed(match.seed, game.deal), len(names), match.options)
    made = []
    for move in game.moves:
        if bot in (None, names[state.seat]):
            made.append((state.view(state.seat), move, state.seat))
        try:
            state.apply(move)
        except IllegalMoveError as reason:
            raise RecordError(
                f"the record was altered: {place(game)} has an illegal move: {reason}"
            ) from None
    if state.asked is not None or state.payoffs() != game.payoffs:
        raise RecordError(f"the record was altered: {place(game)} does not end as it states")
    return [
        Decision(
            view, move, seat, names[seat], game.payoffs[seat], number, game.deal, game.rotation
        )
        for view, move, seat in made
    ]
