"""What must hold of every registered game, at every number of seats."""

import copy
import dataclasses
import json
import os
import pickle
from collections import Counter
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.bots.program import Program
from referee.chance import deal_seed
from referee.checks import check_game, check_played, playthrough
from referee.errors import IllegalMoveError
from referee.folders import game_file
from referee.games import NAMES, get_game
from referee.records.replay import load, positions
from referee.terminal import HumanPlayer
from tests.playing import play, scripted_console
from tests.referee.sizes import short_and_long, slow_unless


def tables():
    """Every number of seats and the ends of every option. Only the ladder's table is quick."""
    for name in NAMES:
        game = get_game(name)
        for count in [1, 2] if game.solitaire else game.bot_counts:
            yield slow_unless(count == game.ladder_bots, name, count, (), id=f"{name}-{count}")
        for option in game.options:
            for value in {option.allowed[0], option.allowed[-1]} - {option.default}:
                count = 1 if game.solitaire else game.bot_counts[-1]
                options = ((option.name, value),)
                yield slow_unless(False, name, count, options, id=f"{name}-{option.name}={value}")


every_table = pytest.mark.parametrize(("name", "count", "options"), list(tables()))
every_game = pytest.mark.parametrize("name", NAMES)


@cache
def records(name, count, options=()):
    """Random play, and play with greedy bots too, which reach positions that random ones miss."""
    mixed = [("greedy", "random")[seat % 2] for seat in range(count)]
    deals = max(1, 4 // count)
    return [
        play(name, bots, seed=f"{name} {bots}", deals=deals, options=dict(options))
        for bots in (["random"] * count, mixed, ["greedy"] * count)
    ]


def games(name, count, options=()):
    """At most three games of each record: (match, game, number of seats)."""
    for record in records(name, count, options):
        for game in record.results.games[:3]:
            yield record.match, game, len(game.payoffs)


def all_cards(state):
    return Counter(card for zone in state.zones() for card in zone.cards)


@every_table
def test_games_end_without_fouls_and_conserve_cards(name, count, options):
    assert all(record.results.fouls == [] for record in records(name, count, options))
    for match, game, seats in games(name, count, options):
        deck = None
        for state, _ in positions(match, game):
            deck = deck or all_cards(state)
            assert all_cards(state) == deck
        assert state.asked is None
        assert state.payoffs() == game.payoffs
        assert [type(payoff) for payoff in game.payoffs] == [int] * seats
        assert match.game.solitaire or sum(game.payoffs) == 0
        with pytest.raises(IllegalMoveError):
            state.apply(game.moves[-1])


@every_table
def test_a_record_rebuilds_its_games(name, count, options):
    for record in records(name, count, options):
        assert load(record.dump()) == record


@pytest.mark.slow
@every_table
def test_the_house_bots_games_pass_the_checks_for_any_game(name, count, options):
    for match, game, seats in games(name, count, options):
        seed = deal_seed(match.seed, game.deal)
        assert check_played(match.game, seed, seats, match.options, game.moves) == game.payoffs


@pytest.mark.slow
@every_game
def test_random_games_pass_the_checks_for_any_game(name):
    assert check_game(get_game(name), moves=300)


@every_table
def test_views_are_immutable_and_their_history_only_grows(name, count, options):
    for match, game, seats in games(name, count, options):
        seat, history = game.deal % seats, ()
        for _, (state, _) in zip(range(200), positions(match, game), strict=False):
            view = state.view(seat)
            hash(tuple(getattr(view, field.name) for field in dataclasses.fields(view)))
            assert view.history[: len(history)] == history
            history = view.history
        assert pickle.loads(pickle.dumps(view)) == view


plain_data = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 500) | st.floats(-2, 60) | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=1), inner),
    max_leaves=8,
)


def mutated(move, data):
    """A legal move with one part replaced, dropped or doubled."""
    if not isinstance(move, list) or not move or data.draw(st.integers(0, 4)) == 0:
        return data.draw(plain_data)
    index = data.draw(st.integers(0, len(move) - 1))
    middle = data.draw(st.sampled_from([[], [move[index]] * 2, None]))
    if middle is None:
        middle = [mutated(move[index], data)]
    return move[:index] + middle + move[index + 1 :]


@pytest.mark.slow
@every_game
@short_and_long("examples", 25, 150)
def test_any_move_is_applied_or_refused_leaving_the_game_as_it_was(name, examples):
    @settings(max_examples=examples, deadline=None, derandomize=True, database=None)
    @given(data=st.data())
    def check(data):
        try_a_mutated_move(name, data)

    check()


def try_a_mutated_move(name, data):
    match, game, seats = data.draw(st.sampled_from(list(games(name, get_game(name).ladder_bots))))
    stop = data.draw(st.integers(0, min(len(game.moves), 80) - 1))
    state, move = next(p for number, p in enumerate(positions(match, game)) if number == stop)

    def snapshot():
        views = [state.view(seat) for seat in range(seats)]
        return state.seat, state.asked, copy.deepcopy(state.zones()), views

    before, deck = snapshot(), all_cards(state)
    try:
        kept = state.apply(mutated(move, data))
    except IllegalMoveError:
        assert snapshot() == before
        assert state.apply(move) == move
    else:
        assert json.loads(json.dumps(kept)) == kept
        assert all_cards(state) == deck


@pytest.mark.slow
@every_game
def test_the_starter_and_the_house_bots_play_legally(name):
    game = get_game(name)
    starter = Program({"starter.py": game_file(game, "starter.py").read_bytes()})
    for count in {max(game.bot_counts[0], 2), min(game.bot_counts[-1], 4)}:
        bots = [starter, "expert", "greedy", "random"][:count]
        results = play(name, bots, deals=2).results
        assert results.fouls == []
        assert len(results.games) == 2 * count


@every_game
def test_a_person_who_types_rubbish_is_told_why_and_asked_again(name):
    game = get_game(name)
    console, shown = scripted_console(["?!", "\0 ♣♣", "9" * 5000])
    with pytest.raises(EOFError):
        play(name, [HumanPlayer(game, console), *["greedy"] * (game.ladder_bots - 1)])
    assert sum("Not allowed" in line for line in shown) == 3
    assert max(map(len, shown)) < 2000


@every_game
def test_the_golden_playthrough(name):
    """The stored record must open in every later version, and tell the same story.

    For a new game, write the two files with WRITE_GOLDEN=name and check the text by the rules.
    """
    stored, story = (game_file(get_game(name), f"golden/record.{end}") for end in ("json", "txt"))
    if os.environ.get("WRITE_GOLDEN") == name:
        bots = ["expert", *["greedy"] * (get_game(name).ladder_bots - 1)]
        record = play(name, bots, seed="golden", deals=2)
        stored.write_bytes(record.dump())
        story.write_text(playthrough(record), encoding="utf-8")
    assert playthrough(load(stored.read_bytes())) == story.read_text(encoding="utf-8")
