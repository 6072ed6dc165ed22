"""Rate limits. They are kept in the database, so that all processes share them.

Each limit is a token bucket that holds one period's allowance and refills evenly. Its row stores
only the time at which it will be full again. Flask-Limiter has no SQL storage, and could not undo a
count with the transaction that it guards.
"""

import math
from typing import Literal

from sqlalchemy import delete, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from ladder.accounts.models import Allowance
from ladder.errors import TooManyError
from ladder.storage.database import now, settings_of

Limit = Literal[
    "sign_ups", "sign_ins", "wrong_passwords", "uploads", "challenges", "duels", "stored_bytes"
]
_HOUR, _MONTH = ("hour", 3600), ("month", 30 * 86400)
_CLOCK_SLACK_SECONDS = 1


def spend(session: Session, limit: Limit, who: object, amount: int = 1) -> None:
    """Takes `amount` from the bucket, or raises TooManyError. A rollback undoes it."""
    period, seconds = _MONTH if limit == "stored_bytes" else _HOUR
    allowed: int = getattr(settings_of(session), f"{limit}_per_{period}")
    key = f"{limit} {who}"
    insert = sqlite.insert if session.get_bind().dialect.name == "sqlite" else postgresql.insert
    # The update changes nothing, but it locks the row against concurrent requests.
    bucket = insert(Allowance).values(key=key, full_at=0)
    held = bucket.on_conflict_do_update(index_elements=["key"], set_={"key": key})
    full_at = session.scalars(held.returning(Allowance.full_at)).one()
    current_time = now(session)
    debt = max(full_at - current_time, 0)
    if debt > seconds + _CLOCK_SLACK_SECONDS:  # Emptier than empty: the clock was set back.
        debt = 0
    debt += seconds * amount / allowed
    if debt > seconds:
        wait = math.ceil(min(debt - seconds, seconds))
        raise TooManyError(
            f"the limit on {limit.replace('_', ' ').replace('sign ', 'sign-')} is {allowed:,} "
            f"per {period}; try again in {wait:,} s",
            wait,
        )
    session.execute(
        update(Allowance).where(Allowance.key == key).values(full_at=current_time + debt)
    )


def reset(session: Session, limit: Limit, who: object) -> None:
    session.execute(delete(Allowance).where(Allowance.key == f"{limit} {who}"))


def delete_full_buckets(session: Session) -> None:
    full = select(Allowance.key).where(Allowance.full_at < now(session))
    session.execute(
        delete(Allowance).where(Allowance.key.in_(full.with_for_update(skip_locked=True)))
    )
