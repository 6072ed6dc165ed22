"""The finished legs of a match that is still being played. They outlive any worker.

A leg is the smallest thing that can be kept, because a bot's memory lasts through it.
"""

import json
from collections.abc import Iterator
from typing import NamedTuple, Self

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ladder.jobs.models import StoredPiece
from referee.bots.log import Message
from referee.match import Foul, PlayedGame, Results


class Usage(NamedTuple):
    """What is stored about one bot's play, besides the record."""

    decisions: int
    cpu_seconds: float
    messages: list[Message]


class Piece(NamedTuple):
    results: Results
    usages: list[Usage]

    def dump(self) -> bytes:
        games = [(g.deal, g.rotation, g.moves, g.payoffs, g.rounds) for g in self.results.games]
        fouls = [
            (f.deal, f.rotation, f.bot, f.kind, f.stage, f.message, f.traceback)
            for f in self.results.fouls
        ]
        return json.dumps([games, fouls, self.usages], separators=(",", ":")).encode()

    @classmethod
    def load(cls, content: bytes) -> Self:
        games, fouls, usages = json.loads(content)
        results = Results([PlayedGame(*game) for game in games], [Foul(*foul) for foul in fouls])
        return cls(results, [Usage(n, cpu, [Message(*m) for m in log]) for n, cpu, log in usages])


def legs_done(session: Session, job_id: int) -> int:
    most = select(func.max(StoredPiece.legs_done)).where(StoredPiece.job_id == job_id)
    return session.scalar(most) or 0


def stored_pieces(session: Session, job_id: int, first_leg: int = 0) -> Iterator[Piece]:
    """In order, those that hold this leg or a later one."""
    later = (StoredPiece.job_id == job_id, StoredPiece.legs_done > first_leg)
    contents = select(StoredPiece.content).where(*later).order_by(StoredPiece.legs_done)
    return map(Piece.load, session.scalars(contents.execution_options(yield_per=10)))
