"""Ordinary uploads from outside the repository, where they are at hand."""

import pytest

from referee.bots.limits import Limits
from referee.bots.uploads import as_sent
from referee.games import get_game
from tests.commands import ROOT
from worker.rehearsal import rehearse
from worker.runtimes.registry import unpack

CASES = sorted(set((ROOT.parent / "shared/cases/uploads").glob("[a-z]*")))


@pytest.mark.slow
@pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)
def test_an_ordinary_upload_is_accepted(fork_servers, path):
    program = unpack(*as_sent(path, Limits()), Limits())
    verdict = rehearse(get_game("rummy"), "bot", program, fork_servers, Limits())
    assert (verdict.error, verdict.warning) == (None, None)
