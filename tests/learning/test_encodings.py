import hashlib
import json
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest

from referee.encoding import encoding_in
from referee.errors import IllegalMoveError, InputError
from referee.games import NAMES, get_game
from referee.learning import action_mask, encode, encoding_version, to_action, to_move
from referee.records.record import parse
from referee.records.replay import positions
from tests.playing import play, sandboxed

GAMES = Path(__file__).parents[2] / "referee" / "games"
VERSION_1 = {
    "rummy": "ff769b7c90914619",
    "dice": "63d1e8fb7b252b1b",
    "joker": "e1f0e5d57a9a9332",
    "tiles": "9692c7fe4edb75ad",
    "tarot": "acc8ff41db9a0329",
}
TABLES = [
    (name, seats, {})
    for name in NAMES
    for game in [get_game(name)]
    for seats in ([1] if game.solitaire else sorted({game.bot_counts[0], game.bot_counts[-1]}))
] + [("dice", 1, {"ranks": 3}), ("dice", 1, {"ranks": 40}), ("tiles", 3, {"play_on": True})]


def start(name, seats, seed="1", **options):
    game = get_game(name)
    return game.start(seed, seats, game.read_options(options))


def legal_actions(view):
    return action_mask(view).nonzero()[0].tolist()


@pytest.mark.parametrize(("name", "seats", "options"), TABLES)
def test_every_action_in_the_mask_is_legal_and_the_shapes_are_fixed(name, seats, options):
    rng, shapes, state = Random(1), set(), start(name, seats, **options)
    for _ in range(60):
        for seat in range(seats):
            view = state.view(seat)
            row, mask = encode(view), action_mask(view)
            shapes.add((row.shape, row.dtype.name, mask.shape, mask.dtype.name))
            assert 0 <= row.min() <= row.max() <= 1
            assert mask.any() == (seat == state.seat and state.asked is not None)
        if state.asked is None:
            break
        view = state.view(state.seat)
        actions = legal_actions(view)
        for action in rng.sample(actions, min(len(actions), 3)):
            move = to_move(view, np.int64(action))
            assert state.copy().apply(move) == move
            assert to_action(view, move) <= action
        state.apply(move)
    assert len(shapes) == 1


@pytest.mark.parametrize("name", VERSION_1)
def test_version_1_never_changes(name):
    """People's trained weights depend on it."""
    record, _ = parse((GAMES / name / "golden/record.json").read_bytes())
    digest = hashlib.sha256()
    for game in record.results.games[:4]:
        for state, _ in positions(record.match, game):
            view = state.view(state.seat)
            assert encoding_version(view) == 1
            moves = [[action, to_move(view, action)] for action in legal_actions(view)]
            digest.update(encode(view).astype("<f4").tobytes() + json.dumps(moves).encode())
    assert digest.hexdigest()[:16] == VERSION_1[name]


@pytest.mark.parametrize("name", NAMES)
def test_the_order_in_which_views_come_changes_nothing(name):
    record, _ = parse((GAMES / name / "golden/record.json").read_bytes())
    games = (positions(record.match, game) for game in record.results.games)
    views = [state.view(state.seat) for game in games for state, _ in game]
    encoded = [(view, encode(view)) for view in views]
    Random(1).shuffle(encoded)
    for view, row in encoded:
        assert np.array_equal(encode(view), row)


def test_dice_gives_each_meld_an_action_of_its_own():
    view = start("dice", 1, ranks=6).view(0)
    view.roll, view.hand = 2, tuple(100 * s + r for s in range(1, 5) for r in range(1, 7))
    assert action_mask(view).tolist() == [0] * 24 + [1] * (1 + 6 * 11 + 4 * 10)


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_tarot_offers_each_size_of_handful(seats):
    from referee.games.tarot._cards import DECK
    from referee.games.tarot._rules import TarotState

    deck, size = DECK[::-1], {3: 24, 4: 18, 5: 15}[seats]
    hands = [list(deck[seat * size : (seat + 1) * size]) for seat in range(seats)]
    state = TarotState(hands, list(deck[seats * size :]))
    state.apply("garde_sans")
    while state.asked != "handful":
        state.apply(state.legal()[0])
    view = state.view(0)
    assert legal_actions(view) == [83, 85, 86, 87]
    shown = [state.copy().apply(to_move(view, action)) for action in (85, 86, 87)]
    assert [len(cards) for cards in shown] == {3: [13, 15, 18], 4: [10, 13, 15], 5: [8, 10, 13]}[
        seats
    ]


def test_bad_actions_are_refused_with_the_reason():
    state = start("rummy", 2)
    with pytest.raises(
        IllegalMoveError, match=r"action 3 is not legal: the mask allows \[52, 53\]"
    ):
        to_move(state.view(0), 3)
    with pytest.raises(IllegalMoveError, match="not this seat's turn"):
        to_move(state.view(1), 52)
    with pytest.raises(IllegalMoveError, match="one whole number"):
        to_move(state.view(0), 52.0)
    with pytest.raises(InputError, match="expected the view"):
        encode([1, 2])


def test_a_game_without_an_encoding_says_so():
    with pytest.raises(InputError, match="json does not say how to encode"):
        encoding_in("json")


def test_importing_referee_and_its_games_loads_no_numpy():
    modules = ", ".join(f"referee.games.{name}._encoding" for name in NAMES)
    code = f"import sys, cardhall, referee.search, {modules}; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


POLICY = """
import zlib
from referee import learning

def act(view):
    actions = learning.action_mask(view).nonzero()[0]
    pick = zlib.crc32(learning.encode(view).tobytes()) % len(actions)
    return learning.to_move(view, actions[pick])
"""


@pytest.mark.parametrize("name", NAMES)
def test_the_sandbox_gives_the_same_arrays_to_a_bot_that_never_names_numpy(name, fork_servers):
    others = ["greedy"] * (get_game(name).ladder_bots - 1)
    inside = play(name, [sandboxed(fork_servers, POLICY, name), *others])
    assert not inside.results.fouls
    assert inside.digest() == play(name, [POLICY, *others]).digest()
