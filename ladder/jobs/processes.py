"""The workers and schedulers that are alive, and the version that workers must have."""

import hashlib

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from ladder.bots.fingerprints import fingerprint
from ladder.jobs.models import Job, Process, StoredPiece, WorkerVersion
from ladder.storage.database import latest_schema, now
from referee.bots.program import house_program
from referee.folders import house_bots
from referee.games import NAMES, get_game
from referee.records.record import FORMAT

ROLES = ("worker", "checker", "tables", "scheduler", "outdated")
WORKER, CHECKER, TABLES, SCHEDULER, OUTDATED = ROLES
"""An outdated process is a worker that waits, because its version is not the required one."""
LEASES_UNTIL_MISSED = 3
_REQUIRED_VERSION = select(WorkerVersion.text)


def own_worker_version() -> str:
    """What a worker and the site must agree on: schema, records and the built-in games."""
    rules = ", ".join(f"{name} {get_game(name).rules_version}" for name in NAMES)
    programs = (house_program(g, name) for g in map(get_game, NAMES) for name in house_bots(g))
    prints = "".join(fingerprint(file) for each in programs for file in each.files.values())
    house = hashlib.sha256(prints.encode()).hexdigest()[:8]
    return f"schema {latest_schema()}; record format {FORMAT}; rules {rules}; house bots {house}"


def declare_worker_version(session: Session) -> None:
    """The site and the scheduler call this when they start. Workers never do."""
    required, own = session.get_one(WorkerVersion, 1), own_worker_version()
    if required.text != own:
        required.text = own
        # No match is played partly under one version and partly under another.
        session.execute(update(Job).values(lease=None, held_until=None, progress=0, seconds_used=0))
        session.execute(delete(StoredPiece))


def required_worker_version(session: Session) -> str:
    return session.connection().scalars(_REQUIRED_VERSION).one()


def report(session: Session, key: str, name: str, role: str, seconds: float) -> None:
    """Records a heartbeat, which counts this process as alive for `seconds`."""
    session.merge(Process(key=key, name=name, role=role, alive_until=now(session) + seconds))


def leave(session: Session, key: str) -> None:
    session.execute(delete(Process).where(Process.key == key))


def alive(session: Session) -> list[Process]:
    living = select(Process).where(Process.alive_until > now(session))
    return list(session.scalars(living.order_by(Process.role, Process.name)))


def delete_expired(session: Session) -> None:
    session.execute(delete(Process).where(Process.alive_until < now(session)))
