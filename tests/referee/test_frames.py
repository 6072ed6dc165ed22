"""What the replay viewer is given: every position, and for each seat only what it knew."""

import json
import re

import pytest

from referee.game import State
from referee.games import get_game
from referee.records.excerpt import excerpt
from referee.records.frames import game_frames
from referee.records.replay import positions
from tests.commands import PLAIN_BOT
from tests.playing import play
from tests.referee.test_every_game import every_game, games, records


def largest_table(name):
    game = get_game(name)
    return 1 if game.solitaire else game.bot_counts[-1]


def known_facts(state, seat):
    return [(fact.name, fact.value) for fact in state.facts() if seat in fact.seen_by]


@pytest.mark.slow
@every_game
def test_the_frames_add_up_to_every_position(name):
    record = records(name, largest_table(name))[1]
    game = record.results.games[0]
    frames = json.loads(json.dumps(game_frames(record, 0, 0, game)))["frames"]
    zones, seen, facts, rest, words = {}, {}, {}, {}, None
    for frame, (state, move) in zip(frames, positions(record.match, game), strict=True):
        for zone, change in frame.get("zones", {}).items():
            if change is None:
                del zones[zone]
            else:
                zones.setdefault(zone, [])[change[0] : change[0] + change[1]] = change[2:]
        seen |= frame.get("seen", {})
        facts |= frame.get("facts", {})
        rest |= frame
        assert zones == {zone.name: zone.cards for zone in state.zones()}
        assert all(seen[zone.name] == list(zone.seen_by) for zone in state.zones())
        stated = {fact.name: [fact.value, list(fact.seen_by)] for fact in state.facts()}
        assert facts == json.loads(json.dumps(stated))
        assert (rest["turn"], rest["round"], frame.get("words")) == (
            state.seat,
            state.rounds,
            words,
        )
        words = state.asked and state.describe(move)
        if "chance" in frame:
            chance, _, words = words.partition(", then ")
            assert frame["chance"] == chance


@pytest.mark.slow
@every_game
def test_a_seat_is_told_of_no_card_that_it_could_not_see(name):
    card_name, withheld = get_game(name).card_name, 0

    def visible(state, seat):
        cards = [card for zone in state.zones() if seat in zone.seen_by for card in zone.cards]
        return set(map(card_name, cards))

    for match, game, seats in games(name, largest_table(name)):
        walk = positions(match, game)
        state, move = next(walk)
        deck = {card_name(card) for zone in state.zones() for card in zone.cards}
        for _ in game.moves[:150]:
            mover, words, others = state.seat, state.describe(move), state.describe_to_others(move)
            seat = (mover + 1) % seats
            known, heard = visible(state, seat), len(state.view(seat).history)
            state, move = next(walk)
            news = str(state.view(seat).history[heard:])
            known |= visible(state, seat) | set(re.findall(r"'(\w+)'", news))
            if seat != mover:
                assert others != State.describe_to_others(state, move)
                assert set(re.split(r"[ ,:]+", others)) & deck <= known, others
                withheld += not set(re.split(r"[ ,:]+", words)) & deck <= known
    assert withheld or get_game(name).solitaire


def test_a_tarot_partner_is_known_to_just_the_seats_whose_view_names_it():
    secret = 0
    for match, game, seats in games("tarot", 5):
        for state, _ in positions(match, game):
            told = [dict(known_facts(state, seat)).get("partner") for seat in range(seats)]
            assert told == [state.view(seat).partner for seat in range(seats)]
            secret += len(set(told)) > 1
    assert secret


@pytest.mark.parametrize("size", [1, 7, 10**6])
def test_an_excerpt_is_the_one_game_however_the_record_is_cut(size):
    fouler = PLAIN_BOT.replace("hand[0]", "hand[0] if round < 2 else None")
    record = play("rummy", ["greedy", fouler], deals=12, block_size=6, seed=',"games":[')
    record.bots[0] = '{"deal":1,"rotation":0,"rounds":}'
    data = record.dump()
    pieces = [data[at : at + size] for at in range(0, len(data), size)]
    found = []
    for deal in range(12):
        for rotation in range(2):
            part = excerpt(pieces, deal, rotation)
            assert (part.match, part.bots) == (record.match, record.bots)
            assert part.results.fouls == record.results.fouls
            found += part.results.games
    assert 0 < len(found) < 24
    assert found == sorted(record.results.games, key=lambda game: (game.deal, game.rotation))
