"""What must hold of the simulator in every game, at every number of seats."""

import copy
import dataclasses
import json
from collections import Counter
from functools import cache
from random import Random

import pytest

from referee.errors import IllegalMoveError, InputError
from referee.game import State
from referee.games import NAMES, get_game
from referee.match import Match
from referee.search import ismcts, legal_moves, sample
from tests.playing import play, sandboxed
from tests.referee.games import replaying
from tests.referee.sizes import slow_unless


def tables():
    for name in NAMES:
        game = get_game(name)
        counts = [1] if game.solitaire else game.bot_counts
        quick = counts[0] if name != "tarot" else counts[-1]
        yield pytest.param(name, quick, (), 2, id=f"{name}-quick")
        for seats in counts:
            yield slow_unless(False, name, seats, (), 8, id=f"{name}-{seats}")
        for option in game.options:
            for value in {option.allowed[0], option.allowed[-1]} - {option.default}:
                options = ((option.name, value),)
                yield slow_unless(False, name, counts[-1], options, 2, id=f"{name}-{options}")


every_table = pytest.mark.parametrize(("name", "seats", "options", "games"), list(tables()))
every_game = pytest.mark.parametrize("name", NAMES)


@cache
def played(name, seats, options, number):
    """A game and its moves: random ones, which go on long, or by turns mostly sensible ones."""
    game, rng, moves = get_game(name), Random(number), []
    match = Match(game, seats, str(number), 1, options=dict(options))
    state = game.start(match.seed, seats, match.options)
    while state.asked:
        if number % 2 and rng.random() < 0.9:
            move = state.quick_move(rng)
        else:
            move = rng.choice(state.legal()[: rng.choice([3, 3, None])])
        moves.append(state.apply(move))
    return match, moves


def positions(name, seats, options, games, each=10):
    """The first and last position of each game, and about `each` others, with a seat for each."""
    for number in range(games):
        match, moves = played(name, seats, options, number)
        state, rng = match.game.start(match.seed, seats, match.options), Random(number)
        for made in range(len(moves) + 1):
            if made in (0, len(moves)) or rng.random() * min(len(moves), 30 * made) < each:
                yield state, rng.choice([state.seat, rng.randrange(seats)]), match, moves[:made]
            if state.asked:
                state.apply(moves[made])


def all_cards(state):
    return Counter(card for zone in state.zones() for card in zone.cards)


def everything(state, seats):
    """All that there is to know, but for the order of a hand."""
    views = [state.view(seat) for seat in range(seats)]
    return (
        (state.seat, state.asked, state.rounds, state.asked or state.payoffs()),
        [dataclasses.replace(view, hand=sorted(view.hand)) for view in views],
        [(name, sorted(cards), list(seen_by)) for name, cards, seen_by in state.zones()],
        state.facts(),
    )


@every_table
def test_a_sample_gives_the_seat_back_its_view(name, seats, options, games):
    for state, seat, _, _ in positions(name, seats, options, games):
        view = state.view(seat)
        world = sample(view, Random(1))
        assert type(world) is type(state)
        assert world.view(seat) == view
        assert (world.seat, world.asked, view.asked) == (state.seat, state.asked, state.asked)
        assert all_cards(world) == all_cards(state)
        assert sample(view, Random(1)).zones() == world.zones()


@every_table
def test_legal_play_could_have_reached_a_sample(name, seats, options, games):
    for state, seat, match, moves in positions(name, seats, options, games, each=5):
        world, replayed = getattr(replaying, name)(state.view(seat), moves, match, match.seed)
        assert everything(world, seats) == everything(replayed, seats)


def changeable_parts(value):
    if isinstance(value, State):
        value = tuple(getattr(value, name) for name in (*vars(value), *value.__slots__))
    if isinstance(value, list | dict | set):
        yield id(value)
    if isinstance(value, list | tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from changeable_parts(part)


@every_table
def test_copies_and_samples_share_nothing(name, seats, options, games):
    for state, seat, _, _ in positions(name, seats, options, games, each=2):
        view, before = state.view(seat), copy.deepcopy(everything(state, seats))
        worlds = [state, state.copy(), sample(view, Random(1)), sample(view, Random(1))]
        assert worlds[1].__getstate__() == state.__getstate__()
        for one, other in (worlds[:2], worlds[2:]):
            assert not set(changeable_parts(one)) & set(changeable_parts(other))
        results = [world.play_out(Random(2)) for world in worlds[1:]]
        assert results[1] == results[2]
        assert everything(state, seats) == before


@every_table
def test_every_listed_move_is_accepted_as_a_record_keeps_it(name, seats, options, games):
    for state, seat, _, _ in positions(name, seats, options, games, each=6):
        moves = legal_moves(state.view(state.seat))
        assert moves == state.legal()
        assert bool(moves) == (state.asked is not None)
        assert len(set(map(json.dumps, moves))) == len(moves)
        assert seat == state.seat or legal_moves(state.view(seat)) == []
        for move in moves:
            assert state.copy().apply(move) == move


@every_game
def test_a_play_out_ends_the_game_with_or_without_a_policy(name):
    game, asked = get_game(name), []
    seats = 1 if game.solitaire else game.ladder_bots

    def policy(view):
        asked.append(view.asked)
        assert view == world.view(world.seat)
        return world.quick_move(rng)

    for chosen in (None, policy):
        rng = Random(1)
        world = sample(game.start("7", seats, game.read_options({})).view(0), rng)
        assert world.play_out(rng, chosen) == world.payoffs()
        assert world.asked is None
        assert world.rounds < 100
        with pytest.raises(IllegalMoveError, match="the game is over"):
            world.apply(None)
    assert asked


@every_game
def test_ismcts_gives_a_legal_move_and_repeats(name):
    seats = 1 if get_game(name).solitaire else get_game(name).ladder_bots
    for state, _, _, _ in positions(name, seats, (), 2, each=1):
        view = state.view(state.seat)
        if state.asked:
            move = ismcts(view, 3, rng=Random(1))
            assert move in legal_moves(view)
            assert move == ismcts(view, 3, rng=Random(1))
        else:
            with pytest.raises(InputError, match="whose turn it is"):
                ismcts(view)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda view: legal_moves(view.hand), "expected the view"),
        (lambda view: sample(view, 7), "rng is a random.Random"),
        (lambda view: ismcts(view, 0), "iterations is a whole number above 0"),
        (lambda view: ismcts(view, 0.5), "iterations is a whole number above 0"),
        (lambda view: ismcts(view, seconds="1"), "seconds is a finite number"),
    ],
)
def test_a_wrong_argument_is_named(call, words):
    with pytest.raises(InputError, match=words):
        call(get_game("rummy").start("7", 2, {}).view(0))


@every_game
def test_a_view_that_no_game_leads_to_is_refused(name):
    game = get_game(name)
    view = game.start("7", 1 if game.solitaire else game.ladder_bots, game.read_options({})).view(0)
    sample(view, Random(1))
    view.hand = (view.hand[1], view.hand[1], *view.hand[1:])
    with pytest.raises(InputError, match="no game leads to this view"):
        sample(view, Random(1))


@pytest.mark.parametrize("search", ["3", "seconds=0.002"])
@pytest.mark.parametrize("name", [slow_unless(name == "tarot", name) for name in NAMES])
def test_one_bot_searches_every_game_in_the_sandbox(name, search, fork_servers):
    bot = f"""
from referee.search import ismcts, legal_moves
searches = 2
def act(view):
    global searches
    searches -= 1
    return ismcts(view, {search}) if searches >= 0 else legal_moves(view)[0]
"""
    others = ["greedy"] * (get_game(name).ladder_bots - 1)
    record = play(name, [sandboxed(fork_servers, bot, name), *others])
    assert record.results.fouls == []
