"""A view that travels as changes arrives as it left."""

import pickle

import pytest

from referee.games import NAMES, get_game
from referee.replay import positions
from tests.tables import play
from worker.views import ViewPacker, ViewUnpacker


@pytest.mark.parametrize("name", NAMES)
def test_every_view_arrives_whole_with_its_types(name):
    record = play(name, ["expert"] * get_game(name).ladder_bots, deals=3)
    packer, unpacker, longest = ViewPacker(), ViewUnpacker(), 0
    for game in record.results.games:
        packer.begin_game()
        for state, _ in positions(record.match, game):
            if state.seat == 0:
                view = state.view(0)
                arrived = unpacker.unpack(pickle.loads(pickle.dumps(packer.pack(view))))
                assert repr(arrived) == repr(view)
                longest = max(longest, len(arrived.history))
    assert longest > 10
