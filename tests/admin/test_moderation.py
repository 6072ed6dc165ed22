"""What an admin does to bots and failed matches."""

import pytest

from ladder.admin import moderation
from ladder.errors import ConflictError
from tests.stored import act, activate, add_version, queue, set_aside, status, work


def test_failed_matches_are_retried_unless_a_bot_is_disabled(database, settings):
    bot = activate(database, add_version(database, settings))
    failed, theirs = queue(database)[0], queue(database, (bot, 2))[0]
    set_aside(database, failed)
    act(database, moderation.disable_bot, bot, "rude")
    late = queue(database, (bot, 2))[0]  # As a planner would that has not heard yet.
    work(database, settings)
    assert act(database, moderation.retry_failed) == 1
    assert [status(database, match) for match in (failed, theirs, late)] == [
        "queued",
        "failed",
        "failed",
    ]
    with pytest.raises(ConflictError, match="house bot"):
        act(database, moderation.disable_bot, 2, "")
