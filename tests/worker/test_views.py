"""A view arrives as it left."""

import dataclasses
import random
from functools import cache
from itertools import islice, product

import pytest

from referee.bots.log import Log
from referee.bots.trusted import TrustedPlayer
from referee.games import NAMES, get_game
from referee.games.tarot import DECK, Discard
from referee.games.tarot._rules import TarotState
from referee.records.replay import positions
from tests.playing import play, program_of, sandboxed
from worker.seats.views import ViewPacker, ViewUnpacker

TABLES = [(name, get_game(name).ladder_bots) for name in NAMES] + [("tarot", 3), ("tarot", 5)]
BOASTER = """
from referee.games.tarot._house.greedy import discard, play, largest_handful as handful
def call(view): return view.legal[0]
def bid(view): return view.legal[min(1, len(view.legal) - 1)] if view.you == 1 else "pass"
"""
GAMBLER = """
import random
from referee.games.tarot._house.random import bid, call, discard, play
def slam(view): return random.random() < 0.3
"""


def carried(record, seat, since=0):
    packer, unpacker = ViewPacker(), ViewUnpacker()
    for game in record.results.games:
        packer.begin_game()
        for state, _ in islice(positions(record.match, game), since, None):
            if state.seat == seat and state.asked:
                view = state.view(seat)
                yield view, unpacker.unpack(packer.pack(view))


@cache
def tarot_games(source, seats):
    record = play("tarot", [source] * seats, deals=60)
    del record.results.games[60:]  # The other rotations repeat the first.
    return record


@pytest.mark.slow
@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_every_view_arrives_whole_whatever_the_bot_did_to_the_last(name, seats):
    record, longest = play(name, ["expert"] * seats, deals=3), 0
    for view, arrived in carried(record, 0):
        assert repr(arrived) == repr(view)
        longest = max(longest, len(arrived.history))
        for field in dataclasses.fields(arrived):
            setattr(arrived, field.name, None)
    assert longest > 10


@pytest.mark.slow
@pytest.mark.parametrize("seats", [3, 4, 5])
def test_tarots_rare_events_arrive_with_their_own_types(seats):
    kinds = set()
    for source, seat in product((BOASTER, GAMBLER), range(seats)):
        for view, arrived in carried(tarot_games(source, seats), seat):
            assert arrived == view
            assert list(map(type, arrived.history)) == list(map(type, view.history))
            kinds.update(type(event).__name__ for event in view.history)
    assert kinds >= {"Handful", "Dog", "Trick", "Slam"}


def test_trumps_in_tarots_discard_are_shown_to_all_and_its_other_cards_to_the_taker():
    hand, dog = [f"T{rank}" for rank in range(2, 20)], ["S2", "H2", "S14", "H14", "D14", "C14"]
    rest = [card for card in DECK if card not in hand + dog]
    state = TarotState([hand, rest[0::3], rest[1::3], rest[2::3]], dog)
    discard = ("S2", "H2", "T2", "T3", "T4", "T5")
    for move in ("prise", "pass", "pass", "pass", list(discard), False):
        state.apply(move)
    for shown in (discard, discard[2:]):
        view = state.view(state.seat)
        arrived = ViewUnpacker().unpack(ViewPacker().pack(view))
        assert arrived == view
        assert (arrived.discard, arrived.history[5]) == (shown, Discard(0, discard[2:]))
        state.apply(None)
        state.apply(state.legal()[0])


@pytest.mark.parametrize("since", [2, 9, 30])
@pytest.mark.parametrize(("name", "seats"), [("tarot", 4), ("dice", 1)])
def test_a_bot_that_takes_over_a_game_is_shown_all_of_it(name, seats, since):
    views = list(carried(play(name, ["random"] * seats, deals=2), 0, since))
    assert [arrived for _, arrived in views] == [view for view, _ in views]
    assert len(views[0][1].history) >= since // 2


@pytest.mark.parametrize(("name", "seats"), [("tarot", 4), ("tarot", 5), ("dice", 1)])
def test_a_kept_view_has_the_history_of_its_own_moment_whenever_it_is_read(name, seats):
    views = list(carried(play(name, ["random"] * seats, deals=3), 0))
    random.Random(seats).shuffle(views)
    for view, arrived in views:
        assert repr(arrived.history) == repr(view.history)
    assert len(views) > 50


@pytest.mark.slow
@pytest.mark.parametrize(("name", "seats"), [table for table in TABLES if table[0] != "rummy"])
def test_a_sandboxed_bot_is_shown_what_an_in_process_one_is(fork_servers, name, seats):
    source = f"""
import copy, dataclasses, pickle, zlib
from referee.games.{name}._house import greedy

WAYS = [
    lambda view: view, copy.copy, copy.deepcopy, dataclasses.replace, dataclasses.astuple,
    lambda view: pickle.loads(pickle.dumps(view)), lambda view: type(view.history), type,
    lambda view: dataclasses.replace(view, history=[1]),
]

def shown(callback):
    def answer(view):
        WAYS.append(WAYS.pop(0))
        print(zlib.crc32(repr(WAYS[0](view)).encode()), zlib.crc32(repr(view).encode()))
        return callback(view)
    return answer

globals().update({{name: shown(f) for name, f in vars(greedy).items() if name in CALLBACKS}})
""".replace("CALLBACKS", repr([callback.name for callback in get_game(name).callbacks]))
    inside = sandboxed(fork_servers, source, name)
    outside = TrustedPlayer(get_game(name), program_of(get_game(name), source), Log(9))
    for player in (inside, outside):
        assert play(name, [player, *["greedy"] * (seats - 1)], deals=2).results.fouls == []
    assert inside.log.text() == outside.log.text()
    assert len(inside.log.messages) == inside.decisions > 10
