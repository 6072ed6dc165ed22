"""The masters play legally, repeat, and use only what any bot may. Their strength is in bench/."""

import ast
from importlib import import_module

import pytest

from referee.bots.program import house_program
from referee.games import NAMES, get_game
from referee.search import legal_moves
from tests.playing import play, sandboxed, share

every_game = pytest.mark.parametrize("name", NAMES)


@every_game
def test_a_master_imports_only_public_names(name):
    (source,) = house_program(get_game(name), "master").files.values()
    imports = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.ImportFrom)]
    ours = [node for node in imports if node.module.startswith("referee")]
    assert "referee.search" in [node.module for node in ours]
    for node in ours:
        assert {alias.name for alias in node.names} <= set(import_module(node.module).__all__)


@every_game
def test_a_master_opens_with_a_legal_move(name):
    game = get_game(name)
    state = game.start("7", 1 if game.solitaire else game.ladder_bots, game.read_options({}))
    master = import_module(f"{game.package}._house.master")
    for _ in range(3):
        view = state.view(state.seat)
        assert state.apply(master.act(view)) in legal_moves(view)


def tables():
    for name in NAMES:
        game = get_game(name)
        for count in [1] if game.solitaire else {game.bot_counts[0], game.bot_counts[-1]}:
            yield name, count, {option.name: option.allowed[-1] for option in game.options}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "count", "options"), list(tables()))
def test_a_master_keeps_within_the_limits_and_repeats(name, count, options, fork_servers):
    others = ["greedy"] * (count - 1)
    walled = play(name, [sandboxed(fork_servers, "master", name), *others], options=options)
    assert walled.results.fouls == []
    assert walled.results == play(name, ["master", *others], options=options).results


@pytest.mark.slow
@every_game
def test_a_master_beats_greedy(name):
    others = ["greedy"] * (get_game(name).ladder_bots - 1)
    assert share(play(name, ["master", *others], deals=5 if name == "tiles" else 25)) > 0.5
