"""Duels on the server: each block is a private match, and the blocks are judged in order."""

from collections.abc import Mapping

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from ladder.accounts.models import User
from ladder.accounts.throttle import spend
from ladder.bots.bots import get_bot, lock_owner
from ladder.bots.models import ACTIVE, Bot
from ladder.duels.models import Duel
from ladder.errors import ConflictError, NotFoundError
from ladder.matches.matches import queue_match, require_playable
from ladder.matches.models import FAILED, FINISHED, PRIVATE, RUNNING, StoredMatch
from ladder.matches.visibility import takes_part
from ladder.settings import Settings
from ladder.storage.database import Database
from referee.duel import DuelTerms, Score
from referee.errors import InputError
from referee.folders import anchor_of
from referee.games import get_game
from referee.match import new_seed
from referee.records.outcome import Outcome
from referee.stats.sequential import DEFAULT_CAP

_READY = (
    select(Duel.id)
    .join(StoredMatch, (StoredMatch.duel_id == Duel.id) & (StoredMatch.number == Duel.judged))
    .where(Duel.status == RUNNING, StoredMatch.status.in_([FINISHED, FAILED]))
)
"""The duels whose next block is over."""


def get_duel(session: Session, duel_id: int) -> Duel:
    duel = session.get(Duel, duel_id)
    if duel is None or not takes_part(session, duel.requester_id, (duel.new, duel.old)):
        raise NotFoundError(f"there is no duel {duel_id}")
    return duel


def own_duels(user: User) -> Select[Duel]:
    """Those that the user asked for, and those that a bot of theirs plays."""
    own = select(Bot.id).where(Bot.owner_id == user.id)
    involved = (Duel.requester_id == user.id) | Duel.new_id.in_(own) | Duel.old_id.in_(own)
    return select(Duel).where(involved).order_by(Duel.id.desc())


def terms_of(duel: Duel) -> DuelTerms:
    return DuelTerms(get_game(duel.new.game), duel.seed, duel.options, duel.cap, duel.judged_by)


def score_of(duel: Duel) -> Score:
    return Score(**duel.score)


def match_ids(session: Session, duel: Duel) -> list[int]:
    blocks = select(StoredMatch.id).where(StoredMatch.duel_id == duel.id)
    return list(session.scalars(blocks.order_by(StoredMatch.number)))


def start_duel(
    session: Session,
    settings: Settings,
    requester: User,
    new_id: int,
    old_id: int,
    seed: str | None,
    cap: int | None,
    options: Mapping[str, int],
    by: str = "deals",
) -> Duel:
    new, old = get_bot(session, new_id), get_bot(session, old_id)
    require_playable(new.game, (new, old))
    cap = min(DEFAULT_CAP, settings.duel_deals) if cap is None else cap
    if not 1 <= cap <= settings.duel_deals:
        raise InputError(f"a duel's cap is 1 to {settings.duel_deals:,} deals, not {cap:,}")
    terms = DuelTerms(get_game(new.game), new_seed() if seed is None else seed, options, cap, by)
    lock_owner(session, requester.id)
    running = select(func.count()).where(Duel.status == RUNNING, Duel.requester_id == requester.id)
    if session.scalars(running).one() >= settings.running_duels:
        raise ConflictError(
            f"the limit is {settings.running_duels} running duels a user; "
            "wait for one to end, or cancel it"
        )
    spend(session, "duels", requester.id)
    filler = select(Bot.id).where(
        Bot.ladder == new.ladder, Bot.status == ACTIVE, Bot.name == anchor_of(terms.game)
    )
    duel = Duel(
        requester_id=requester.id,
        new=new,
        old=old,
        filler_id=session.scalars(filler).one(),
        seed=terms.seed,
        options=dict(terms.options),
        cap=cap,
        judged_by=by,
    )
    session.add(duel)
    session.flush()
    _queue_blocks(session, duel, settings)
    return duel


def advance_duels(database: Database, settings: Settings) -> None:
    """Judges finished blocks and queues more. All state is in the rows, so any scheduler can."""
    with database.read() as session:
        duel_ids = list(session.connection().scalars(_READY))
    for duel_id in duel_ids:
        with database.write() as session:
            duel = session.get_one(Duel, duel_id, with_for_update={"key_share": True})
            _judge_blocks(session, duel)
            if duel.status == RUNNING:
                _queue_blocks(session, duel, settings)


def _judge_blocks(session: Session, duel: Duel) -> None:
    terms = terms_of(duel)
    waiting = select(StoredMatch.error, StoredMatch.cancelled, StoredMatch.outcome).where(
        StoredMatch.duel_id == duel.id, StoredMatch.number >= duel.judged
    )
    for error, cancelled, outcome in session.execute(waiting.order_by(StoredMatch.number)).all():
        if duel.status != RUNNING or not (error or outcome):
            return
        if outcome is None:
            duel.status, duel.error, duel.cancelled = FAILED, error, cancelled
            return
        score = terms.add(score_of(duel), Outcome.load(outcome))
        duel.score, duel.judged = score._asdict(), score.blocks
        if terms.report(score)["verdict"] != "undecided":
            duel.status = FINISHED


def _queue_blocks(session: Session, duel: Duel, settings: Settings) -> None:
    terms = terms_of(duel)
    seated = {"new": duel.new_id, "old": duel.old_id, "house": duel.filler_id}
    # Blocks after the deciding one are wasted, so queue one at first and more as the duel goes on.
    ahead = max(1, min(settings.workers, 2 * duel.judged))
    while duel.queued < min(terms.blocks, duel.judged + ahead):
        queue_match(
            session,
            terms.match(duel.queued),
            [seated[role] for role in terms.roles],
            rated=False,
            visibility=PRIVATE,
            requester_id=duel.requester_id,
            duel_id=duel.id,
            number=duel.queued,
        )
        duel.queued += 1
