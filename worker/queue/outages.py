"""Waits for the database. An outage does not count against a job."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from sqlalchemy.exc import DBAPIError

from ladder.storage.database import cause, outage

log = logging.getLogger(__name__)

T = TypeVar("T")

_PAUSE_SECONDS = 0.5


def retry_during_outage(subject: object, step: Callable[[], T]) -> T:
    told = False
    while True:
        try:
            return step()
        except DBAPIError as error:
            if not outage(error):
                raise
            if not told:
                log.warning("%s waits for the database: %s", subject, cause(error))
            told = True
        time.sleep(_PAUSE_SECONDS)
