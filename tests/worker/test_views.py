"""A view arrives as it left, by the long way or in a game's shorthand."""

import dataclasses

import pytest

from referee.bots.log import Log
from referee.bots.trusted import TrustedPlayer
from referee.games import NAMES, get_game
from referee.games.tarot import DECK, Play
from referee.replay import positions
from tests.tables import play, program_of, sandboxed
from worker.views import ViewPacker, ViewUnpacker

TABLES = [(name, get_game(name).ladder_bots) for name in NAMES] + [("tarot", 3), ("tarot", 5)]
BOASTER = """
from referee.games.tarot._house.greedy import discard, play, largest_handful as handful
def call(view): return view.legal[0]
def bid(view): return view.legal[min(1, len(view.legal) - 1)] if view.you == 1 else "pass"
"""


def carried(record, seat):
    """Each of a seat's views, its note in shorthand if it had one, and what arrived."""
    shorthand = record.match.game.shorthand
    packer, unpacker = ViewPacker(shorthand), ViewUnpacker(shorthand)
    for game in record.results.games:
        packer.begin_game()
        for state, _ in positions(record.match, game):
            if state.seat == seat and state.asked:
                view = state.view(seat)
                if note := packer.note(state):
                    asked, (arrived,) = unpacker.read_note(note)
                    assert asked == state.asked
                    yield view, note, arrived
                else:
                    yield view, None, unpacker.unpack(packer.pack(view))


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_every_view_arrives_whole_whatever_the_bot_did_to_the_last(name, seats):
    record, longest = play(name, ["expert"] * seats, deals=3), 0
    for view, _, arrived in carried(record, 0):
        assert repr(arrived) == repr(view)
        longest = max(longest, len(arrived.history))
        for field in dataclasses.fields(arrived):
            setattr(arrived, field.name, None)
    assert longest > 10


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_tarots_shorthand_carries_most_cards_no_secret_and_every_rare_event(seats):
    record = play("tarot", [BOASTER] * seats, deals=60)
    del record.results.games[60:]  # The other rotations repeat the first.
    in_shorthand, kinds = [], set()
    for seat in range(seats):
        for view, note, arrived in carried(record, seat):
            assert arrived == view
            assert list(map(type, arrived.history)) == list(map(type, view.history))
            kinds.update(type(event).__name__ for event in view.history)
            if view.asked == "play":
                in_shorthand.append(bool(note))
            if note:
                played = {event.card for event in view.history if isinstance(event, Play)}
                assert {DECK[place] for place in note[1:]} <= played.union(view.hand)
    assert kinds >= {"Handful", "Dog", "Trick"}
    assert 0.8 < sum(in_shorthand) / len(in_shorthand) < 1


@pytest.mark.parametrize(("ranks", "fits"), [(3, True), (13, True), (63, True), (64, False)])
@pytest.mark.parametrize("bot", ["random", "greedy"])
def test_dices_shorthand_carries_all_but_a_games_first_view_if_a_card_fits_a_byte(bot, ranks, fits):
    record = play("dice", [bot], deals=300 // ranks, options={"ranks": ranks})
    views = list(carried(record, 0))
    for view, _, arrived in views:
        assert arrived == view
        assert list(map(type, arrived.history)) == list(map(type, view.history))
    the_long_way = sum(note is None for _, note, _ in views)
    assert the_long_way == (record.match.deals if fits else len(views))


@pytest.mark.parametrize(("name", "seats"), TABLES[1:])
def test_a_sandboxed_bot_is_shown_what_an_in_process_one_is(templates, name, seats):
    source = f"""
import zlib
from referee.games.{name}._house import greedy

def shown(callback):
    def answer(view):
        print(zlib.crc32(repr(view).encode()))
        return callback(view)
    return answer

globals().update({{name: shown(f) for name, f in vars(greedy).items() if name in CALLBACKS}})
""".replace("CALLBACKS", repr([callback.name for callback in get_game(name).callbacks]))
    inside = sandboxed(templates, source, name)
    outside = TrustedPlayer(get_game(name), program_of(get_game(name), source), Log(9))
    for player in (inside, outside):
        assert play(name, [player, *["greedy"] * (seats - 1)], deals=2).results.fouls == []
    assert inside.log.text() == outside.log.text()
    assert len(inside.log.messages) == inside.decisions > 10
